//! What 0.3.0 added to the libraries, as a user would write it, and the serde forms of format 3.

use vvrkhs::theory::SharpAssumptions;
use vvrkhs::*;

use crate::compatibility::Release;

#[test]
fn programs_run_and_their_models_answer_as_they_did() -> Result<()> {
    let (release, context) = (Release::of(file!()), Context::new());
    let x = Vec::from_iter((0..40).map(|i| f64::from(i) / 10.0));
    let y = Vec::from_iter(x.iter().map(|x| 1.0 + x + 0.3 * (999.0 * x * x).sin()));
    let new = [0.25, 2.0, 7.0];

    let settings = MultiTaskRidge::new().keep_rows(true);
    release.keeps("ridge-settings", &settings);
    release.keeps_answers("kept-rows", &settings.fit(&x, &y)?, |model| {
        Ok([model.predict(&new)?, model.predict_std(&new)?])
    });

    let settings = SurvivalRegression::new();
    let lives = Vec::from_iter(y.iter().map(|&y| [y.min(4.0), f64::from(y <= 4.0)]));
    release.keeps("survival-settings", &settings);
    release.keeps_answers("survival", &settings.fit(&x, &lives)?, |model| {
        Ok([model.survival(&new, &[1.5, 3.0], &[])?, model.mean(&new, &[3.5], &[])?])
    });

    let forecast = QuantileRegression::new().fit_with(Data::new(&x, &y).time(0), &context)?;
    release.keeps_answers("forecast", &forecast, |model| {
        let later = [4.0, 4.1, 4.2];
        Ok([model.predict(&later, &[0.1, 0.9])?, model.total_over_rows(&later, &[0.1, 0.9], None)?])
    });

    let policies = Matrix::from_fn(40, 2, |i, c| [x[i], (1 + i % 3) as f64][c]);
    let claims = Vec::from_iter((0..40).map(|i| (y[i] * policies[(i, 1)] / 3.0).floor()));
    let data = Data::new(&policies, &claims).exposure(1);
    release.keeps_answers("rates", &MultiTaskRidge::new().fit_with(data, &context)?, |model| {
        model.predict(&[[0.25, 1.0], [2.0, 10.0]])
    });

    let classes = Vec::from_iter(y.iter().map(|&y| y > 3.0));
    release.keeps_answers("two-classes", &CostClassification::new().fit(&x, &classes)?, |model| {
        model.probability(&new)
    });
    release.keeps_answers("level-sets", &LevelSetEstimation::new().fit(&y)?, |model| {
        model.level(&new)
    });

    let assumptions = SharpAssumptions::new()
        .samples(1_000_000)
        .operator_norm(1.0)
        .frobenius_norm(1.0)
        .noise_bound(1.0)
        .noise_variance(0.1)
        .smoothness(0.3)
        .source_norm(1.0)
        .function_bound(1.0)
        .eigenvalues(vec![0.5, 0.25, 0.125]);
    release.keeps_answers("rough-truth", &assumptions, |assumptions| assumptions.check()?.at(0.01));
    Ok(())
}
