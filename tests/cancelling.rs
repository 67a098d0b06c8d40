//! Every fit and every answer can be stopped.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use vvrkhs::explain::Explainer;
use vvrkhs::{
    Context, CostClassification, Data, Error, Estimator, LevelSetEstimation, Matrix, ModelFile,
    MultiTaskRidge, QuantileRegression, Question, Result, Uncertainty,
};

#[test]
fn an_answer_can_be_stopped_and_leaves_the_model_as_it_was() -> Result<()> {
    let x = Matrix::from_fn(40, 2, |i, j| (i as f64 * [1.7, 2.9][j]).sin());
    let y = Vec::from_iter(x.iter_rows().map(|row| row[0] + row[1].powi(2)));
    let classes = Vec::from_iter(y.iter().map(|&y| f64::from(y > 0.5)));
    let draws = Question::Draws { count: 3, seed: 1 };
    let of_ridge = [Question::Outputs, Question::Covariance(Uncertainty::Function), draws];
    let cases: [(Estimator, _, &[Question<'_>]); 4] = [
        (MultiTaskRidge::new().into(), &y, &of_ridge),
        (QuantileRegression::new().into(), &y, &[Question::Mean, draws]),
        (CostClassification::new().into(), &classes, &[Question::Probability]),
        (LevelSetEstimation::new().into(), &y, &[Question::Level]),
    ];
    let context = Context::new().threads(2);
    let [going, stopped] = [false, true].map(|stop| Arc::new(AtomicBool::new(stop)));
    for (estimator, y, questions) in cases {
        let model = estimator.fit(Data::new(&x, y), &context)?;
        for &question in questions {
            let answer = || model.answer(question, &x);
            assert_eq!(context.run_until(&stopped, answer), Err(Error::Cancelled), "{question:?}");
            assert_eq!(context.run_until(&going, answer)?, context.run(answer)?);
        }
        let explainer = Explainer::new(&ModelFile::new(model), &x)?;
        assert_eq!(context.run_until(&stopped, || explainer.importance()), Err(Error::Cancelled));
    }
    Ok(())
}
