//! What 0.2.0 added to the libraries, as a user would write it.

use vvrkhs::explain::Explainer;
use vvrkhs::itl::Expectile;
use vvrkhs::theory::FittedAssumptions;
use vvrkhs::*;

use crate::compatibility::Release;

#[test]
fn programs_run_and_their_models_answer_as_they_did() -> Result<()> {
    let release = Release::of(file!());
    let x = Vec::from_iter((0..40).map(|i| f64::from(i) / 10.0));
    let y = Vec::from_iter(x.iter().map(|x| x + 0.3 * (999.0 * x * x).sin()));
    let new = [0.25, 2.0, 7.0];

    let settings = MultiTaskRidge::new().increasing([0]);
    let ridge = settings.fit(&x, &y)?;
    release.keeps("ridge-settings", &settings);
    release.keeps_answers("monotone-ridge", &ridge, |model| {
        Ok([model.predict(&new)?, model.covariance(&new, Uncertainty::Observations)?])
    });
    assert_eq!(Explainer::new(&ModelFile::new(ridge), &x)?.importance()?, [1.0]);

    let settings = ExpectileRegression::new();
    release.keeps("expectile-settings", &settings);
    release.keeps_answers("expectiles", &settings.fit(&x, &y)?, |model| {
        model.predict(&new, &[0.2, 0.9])
    });

    let classes = Vec::from_iter(y.iter().map(|y| (y.abs() / 1.5) as usize));
    release.keeps_answers(
        "classes",
        &CostClassification::new().fit_multi_class(&x, &classes)?,
        |model| model.probabilities(&new),
    );
    release.keeps_answers(
        "level-sets",
        &LevelSetEstimation::new().contaminated(true).fit(&y)?,
        |model| model.level(&new),
    );

    let own =
        InfiniteTask::new(Expectile).kernel(Kernel::gaussian(1.0)?).lambda(1e-3).fit(&x, &y)?;
    assert_eq!(own.expansion().map(|expansion| expansion.coefficients.cols()), Some(32));
    let file = ModelFile::new(own).to_bytes().expect("a model that can be saved");
    release.keeps_answers("custom-file", &file, |bytes| {
        ModelFile::read(&bytes[..]).expect("a model").model().answer(Question::Raw(&[0.3]), &new)
    });

    let assumptions = FittedAssumptions::new().norm_bound(5.0).noise(0.3);
    release.keeps_answers("assumptions", &assumptions, |assumptions| {
        assumptions.check(&Kernel::gaussian(1.0)?.into(), &x, &Context::new())?.at(&new, 0.01)
    });
    Ok(())
}
