//! The generalisation bounds for all quantiles and all costs.

use proptest::prelude::*;
use vvrkhs_itl::{CostClassification, QuantileRegression, TaskModel};
use vvrkhs_kernels::{Anchors, Kernel, Matrix};
use vvrkhs_theory::known::{Generator, Problem};
use vvrkhs_theory::{InfiniteTaskAssumptions, TaskLoss};

use super::{DELTA, largest, seeded};

/// Enough that the risk on new rows, at this many θ, stands for the true risk.
const NEW_ROWS: usize = 4000;
const THETAS: usize = 200;

struct Task {
    loss: TaskLoss,
    lowest_theta: f64,
    /// v(θ, y, h), from its definition.
    value: fn(f64, f64, f64) -> f64,
}

impl Task {
    fn midpoints(&self, count: usize) -> Anchors {
        Anchors::midpoints(count, self.lowest_theta, 1.0).unwrap()
    }

    fn risk(&self, model: &TaskModel, (x, y): &(Matrix, Matrix), anchors: &Anchors) -> f64 {
        let thetas = anchors.points().as_slice();
        let losses = model.predict(x, thetas).unwrap();
        let losses =
            losses.mapped(|i, j, h| anchors.weights()[j] * (self.value)(thetas[j], y[(i, 0)], h));
        losses.as_slice().iter().sum::<f64>() / x.rows() as f64
    }

    /// Each step of the derivation, then the bounds themselves.
    fn check(
        &self,
        model: &TaskModel,
        problem: &Problem,
        sample: &(Matrix, Matrix),
    ) -> Result<(), TestCaseError> {
        let fit = model.report();
        let bounds = InfiniteTaskAssumptions::new()
            .samples(fit.rows as u64)
            .loss(self.loss)
            .input_kernel(model.kernel().clone())
            .theta_kernel(model.theta_kernel().clone())
            .anchors(model.anchors().clone())
            .lambda(fit.lambda)
            .delta(DELTA)
            .check()?;
        prop_assert!(fit.rkhs_norm <= bounds.minimiser_radius());
        prop_assert!((fit.risk - self.risk(model, sample, model.anchors())).abs() < 1e-6);

        let fine = self.midpoints(THETAS);
        let h = model.predict(&sample.0, fine.points().as_slice())?;
        let step = (1.0 - self.lowest_theta) / THETAS as f64;
        let slopes =
            Matrix::from_fn(h.rows(), THETAS - 1, |i, j| (h[(i, j + 1)] - h[(i, j)]) / step);
        prop_assert!(largest(&h) <= bounds.value_factor() * fit.rkhs_norm);
        prop_assert!(largest(&slopes) <= bounds.slope_factor() * fit.rkhs_norm);
        let koksma = bounds.rademacher(fit.risk, fit.rkhs_norm)?.quadrature;
        prop_assert!((self.risk(model, sample, &fine) - fit.risk).abs() <= koksma);

        let risk = self.risk(model, &problem.sample(NEW_ROWS, 1)?, &fine);
        let report = bounds.report(fit.risk, fit.rkhs_norm)?;
        prop_assert!(risk <= report.fitted_norm.risk.value());
        prop_assert!(risk <= report.from_lambda.unwrap().risk.value());
        Ok(())
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn all_quantiles(seed: u64, n in 10..200usize, anchors in 1..12usize, decades in -3.0..0.0, scale in 0.2..2.0) {
        let problem = Generator::new().source_norm(3.0).seed(seed).generate()?;
        let task = Task {
            loss: TaskLoss::Pinball { output_bound: problem.learning_rate(1, DELTA)?.report().output_bound },
            lowest_theta: 0.0,
            value: |theta, y, h| (theta * (y - h)).max((theta - 1.0) * (y - h)),
        };
        let sample = problem.sample(n, 0)?;
        let model = QuantileRegression::new()
            .plain(true)
            .kernel(Kernel::matern32(0.5)?)
            .theta_length_scale(scale)
            .anchors(task.midpoints(anchors))
            .lambda(10f64.powf(decades))
            .fit(&sample.0, &sample.1)?;
        task.check(model.raw().unwrap(), &problem, &sample)?;
    }

    /// The class is the sign of the output.
    #[test]
    fn all_costs(seed: u64, n in 40..200usize, anchors in 1..12usize, decades in -3.0..0.0, scale in 0.2..2.0) {
        let problem = Generator::new().noise(1.0).seed(seed).generate()?;
        let task = Task {
            loss: TaskLoss::Hinge,
            lowest_theta: -1.0,
            value: |theta, y, h| (1.0 + theta * y.signum()) / 2.0 * (1.0 - y.signum() * h).max(0.0),
        };
        let sample = problem.sample(n, 0)?;
        let positive: Vec<bool> = sample.1.as_slice().iter().map(|&y| y > 0.0).collect();
        let model = CostClassification::new()
            .plain(true)
            .kernel(Kernel::matern32(0.5)?)
            .theta_length_scale(scale)
            .anchors(task.midpoints(anchors))
            .lambda(10f64.powf(decades))
            .fit(&sample.0, &positive)?;
        task.check(model.raw(), &problem, &sample)?;
    }
}
