//! The fitted bounds against the real solver.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use vvrkhs_solvers::{Context, MultiTaskRidge};
use vvrkhs_theory::FittedAssumptions;
use vvrkhs_theory::known::Generator;

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn errors_stay_within_the_fitted_bounds(tasks in 1..5_usize, rows in 5..120_usize, seed: u64, shift in -2.0..2.0) {
        let problem = Generator::new().tasks(tasks).seed(seed).generate()?;
        let ((x, y), (new, _)) = (problem.sample(rows, seed)?, problem.sample(30, !seed)?);
        let assumptions = FittedAssumptions::new().norm_bound(problem.target().norms().rkhs).noise(0.25 / 3f64.sqrt()).delta(0.001);
        let bounds = assumptions.check(problem.kernel(), &x, &Context::new())?;
        let lambda = bounds.lambda() * 10f64.powf(shift);
        let model = MultiTaskRidge::new().plain(true).kernel(problem.kernel().clone()).lambda(lambda).fit(&x, &y)?;
        for (inputs, bound) in [(&x, bounds.at_training_inputs(lambda)?), (&new, bounds.at(&new, lambda)?)] {
            let (found, mut total) = (model.predict(inputs)?, 0.0);
            for ((truth, found), band) in problem.target().values(inputs)?.iter_rows().zip(found.iter_rows()).zip(bounds.band(inputs, lambda)?) {
                let square: f64 = truth.iter().zip(found).map(|(f, found)| (f - found).powi(2)).sum();
                prop_assert!(square.sqrt() <= band.value());
                total += square / inputs.rows() as f64;
            }
            prop_assert!(total.sqrt() <= bound.error.value());
        }
    }
}
