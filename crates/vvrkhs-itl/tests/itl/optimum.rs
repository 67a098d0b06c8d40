//! Each objective, constraint and regulariser against the conic solver.

use vvrkhs_itl::{
    Anchors, Context, CostClassification, Data, Expectile, InfiniteTask, LevelSetEstimation,
    QuantileRegression, Regulariser, Status, TaskReport,
};

use crate::conic::{Conic, Linear, factor, scaled};
use crate::{labels, normal};

const N: usize = 18;
const THETA_SCALE: f64 = 0.25;
const SMOOTHING: f64 = 2e-6;

/// Inputs, targets whose spread vanishes in the middle (which tempts quantiles to cross), and weights.
fn rows() -> (Vec<f64>, Vec<f64>, Vec<f64>) {
    let x = normal(N, 1, 3).into_vec();
    let y = x
        .iter()
        .zip(normal(N, 1, 4).as_slice())
        .map(|(x, e)| (2.0 * x).sin() + 0.7 * x * e)
        .collect();
    (x, y, (0..N).map(|i| 1.0 + (i % 3) as f64).collect())
}

/// h on its full representer basis, for Gaussian kernels of scale 0.6 on x and `THETA_SCALE` on θ.
struct Model {
    problem: Conic,
    inputs: Vec<Vec<f64>>,
    /// Rows for the values at the anchors, then the slopes.
    thetas: Vec<Vec<f64>>,
    bias: Option<usize>,
    shares: Vec<f64>,
}

impl Model {
    fn new(anchors: &[f64], slopes: bool, lambda: f64, bias_lambda: Option<f64>) -> Self {
        let ((x, _, weights), m) = (rows(), anchors.len());
        let inputs = factor(N, |i, j| (-(x[i] - x[j]).powi(2) / 0.72).exp());
        let thetas = factor(if slopes { 2 * m } else { m }, |a, b| {
            let step = (anchors[a % m] - anchors[b % m]) / THETA_SCALE;
            let derivatives = [
                [1.0, step / THETA_SCALE],
                [-step / THETA_SCALE, (1.0 - step * step) / THETA_SCALE.powi(2)],
            ];
            derivatives[a / m][b / m] * (-step * step / 2.0).exp()
        });
        let mut problem = Conic::default();
        problem.variables(inputs[0].len() * thetas[0].len(), lambda);
        let bias = bias_lambda.map(|lambda| problem.variables(thetas[0].len(), lambda));
        Self {
            problem,
            inputs,
            thetas,
            bias,
            shares: weights.iter().map(|w| w / weights.iter().sum::<f64>()).collect(),
        }
    }

    fn bias(&self, probe: usize) -> Linear {
        self.bias
            .map_or(Vec::new(), |first| (first..).zip(self.thetas[probe].iter().copied()).collect())
    }

    fn at(&self, i: usize, probe: usize) -> Linear {
        let products =
            self.inputs[i].iter().flat_map(|a| self.thetas[probe].iter().map(move |b| a * b));
        products.enumerate().chain(self.bias(probe)).collect()
    }

    /// The coordinates of f(·)(θ), whose Euclidean norm is its RKHS norm.
    fn section(&self, probe: usize) -> Vec<Linear> {
        let q = self.thetas[0].len();
        (0..self.inputs[0].len())
            .map(|p| (p * q..).zip(self.thetas[probe].iter().copied()).collect())
            .collect()
    }

    /// Adds the loss that is θ times the shortfall plus 1 − θ times the excess, or their squares.
    fn add_asymmetric(&mut self, anchors: &Anchors, squared: bool) {
        let y = rows().1;
        for (i, j) in cells(anchors.count()) {
            let (h, theta, weight) =
                (self.at(i, j), anchors.points()[(j, 0)], self.shares[i] * anchors.weights()[j]);
            self.problem.hinge(weight * theta, &scaled(&h, -1.0), y[i], squared);
            self.problem.hinge(weight * (1.0 - theta), &h, -y[i], squared);
        }
    }
}

fn cells(anchors: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..N).flat_map(move |i| (0..anchors).map(move |j| (i, j)))
}

fn assert_optimal(report: &TaskReport, optimum: f64) {
    let excess = report.objective - optimum;
    assert!(excess.abs() < 1e-4 * optimum.abs(), "{optimum} against {report:?}");
    assert!(
        report.gap.is_none_or(|gap| gap + 1e-8 >= excess && gap < 1e-3 * optimum.abs()),
        "{excess} against {report:?}"
    );
    assert_eq!(report.status, Status::Converged);
}

fn levels() -> Anchors {
    Anchors::weighted(&[0.1, 0.35, 0.6, 0.9], &[1.0, 2.0, 3.0, 1.0]).unwrap()
}

fn quantiles(change: impl Fn(QuantileRegression) -> QuantileRegression) -> TaskReport {
    let (x, y, weights) = rows();
    let plain = QuantileRegression::new()
        .plain(true)
        .length_scale(0.6)
        .theta_length_scale(THETA_SCALE)
        .anchors(levels());
    let model = change(plain.lambda(1e-3).smoothing(SMOOTHING).tolerance(1e-5))
        .fit_with(Data::new(&x, &y).weights(&weights), &Context::new());
    model.unwrap().report().clone()
}

fn quantile_optimum(bias_lambda: Option<f64>, crossing: Option<f64>) -> f64 {
    let mut model = Model::new(levels().points().as_slice(), true, 1e-3, bias_lambda);
    model.add_asymmetric(&levels(), false);
    for (i, j) in cells(4) {
        let slope = model.at(i, 4 + j);
        match crossing {
            Some(f64::INFINITY) => model.problem.non_negative(slope, 0.0),
            Some(weight) => model.problem.hinge(
                weight * model.shares[i] * levels().weights()[j],
                &scaled(&slope, -1.0),
                0.0,
                false,
            ),
            None => {}
        }
    }
    model.problem.minimum()
}

#[test]
fn quantiles_with_and_without_a_bias() {
    assert_optimal(&quantiles(|plain| plain), quantile_optimum(None, None));
    assert_optimal(&quantiles(|plain| plain.bias_lambda(1e-4)), quantile_optimum(Some(1e-4), None));
}

#[test]
fn quantiles_with_a_crossing_penalty_and_with_hard_constraints() {
    let optima =
        [None, Some(0.02), Some(f64::INFINITY)].map(|crossing| quantile_optimum(None, crossing));
    assert!(optima.is_sorted_by(|a, b| 1.001 * a < *b), "each must bind: {optima:?}");
    assert_optimal(&quantiles(|plain| plain.crossing_penalty(0.02)), optima[1]);
    assert_optimal(
        &quantiles(|plain| plain.crossing_penalty(1.0).bias_lambda(1e-3)),
        quantile_optimum(Some(1e-3), Some(1.0)),
    );
    let hard = quantiles(|plain| plain.hard_non_crossing(true));
    assert_optimal(&hard, optima[2]);
    assert!(hard.constraint_violation.unwrap() < 1e-4);
}

#[test]
fn the_gap_covers_a_rough_solution() {
    let optimum = quantile_optimum(None, None);
    for report in [
        quantiles(|plain| plain.smoothing(0.3)),
        quantiles(|plain| plain.tolerance(0.3)),
        quantiles(|plain| plain.max_evaluations(4)),
    ] {
        assert!(
            report.objective > optimum && report.objective - report.gap.unwrap() <= optimum,
            "{report:?}"
        );
    }
    assert_eq!(quantiles(|plain| plain.max_evaluations(4)).status, Status::OutOfIterations);
}

#[test]
fn the_unsquared_regulariser() {
    for lambda in [0.02, 0.08] {
        let mut model = Model::new(levels().points().as_slice(), false, 0.0, None);
        model.add_asymmetric(&levels(), false);
        (0..4).for_each(|j| model.problem.norm(lambda * levels().weights()[j], model.section(j)));
        assert_optimal(
            &quantiles(|plain| plain.regulariser(Regulariser::Unsquared).lambda(lambda)),
            model.problem.minimum(),
        );
    }
}

#[test]
fn expectiles_along_a_warm_path() {
    let ((x, y, weights), lambdas) = (rows(), [0.1, 0.01, 0.001]);
    let task = InfiniteTask::new(Expectile)
        .plain(true)
        .length_scale(0.6)
        .theta_length_scale(THETA_SCALE)
        .anchors(levels());
    let path =
        task.fit_path(Data::new(&x, &y).weights(&weights), &lambdas, &Context::new()).unwrap();
    for (fitted, lambda) in path.iter().zip(lambdas) {
        let mut model = Model::new(levels().points().as_slice(), false, lambda, None);
        model.add_asymmetric(&levels(), true);
        assert_optimal(fitted.report(), model.problem.minimum());
    }
}

/// With one anchor the oracle's problem is the ordinary weighted SVM.
#[test]
fn classes_jointly_and_as_one_weighted_svm() {
    let (x, _, weights) = rows();
    let y: Vec<f64> = labels(&normal(N, 1, 3), 0)
        .into_iter()
        .map(|positive| if positive { 1.0 } else { -1.0 })
        .collect();
    for thetas in [vec![-0.6, -0.3, 0.2, 0.8], vec![0.4]] {
        let mut model = Model::new(&thetas, false, 1e-2, Some(1e-4));
        for (i, j) in cells(thetas.len()) {
            let cost = if y[i] > 0.0 { (thetas[j] + 1.0) / 2.0 } else { (1.0 - thetas[j]) / 2.0 };
            model.problem.hinge(
                cost * model.shares[i] / thetas.len() as f64,
                &scaled(&model.at(i, j), -y[i]),
                1.0,
                false,
            );
        }
        let gaussian = vvrkhs_itl::Kernel::gaussian(THETA_SCALE).unwrap();
        let classes = CostClassification::new()
            .plain(true)
            .length_scale(0.6)
            .theta_kernel(gaussian.clone())
            .bias_kernel(gaussian)
            .anchors(thetas);
        let settings = classes.lambda(1e-2).bias_lambda(1e-4).smoothing(SMOOTHING).tolerance(1e-5);
        assert_optimal(
            settings
                .fit_with(Data::new(&x, &y).weights(&weights), &Context::new())
                .unwrap()
                .report(),
            model.problem.minimum(),
        );
    }
}

fn level_sets(thetas: &[f64], lambda: f64) -> TaskReport {
    let (x, _, weights) = rows();
    let plain = LevelSetEstimation::new()
        .plain(true)
        .length_scale(0.6)
        .theta_length_scale(THETA_SCALE)
        .anchors(thetas.to_vec());
    let model = plain
        .lambda(lambda)
        .smoothing(SMOOTHING)
        .tolerance(1e-5)
        .fit_with(Data::unlabelled(&x).weights(&weights), &Context::new());
    model.unwrap().report().clone()
}

#[test]
fn level_sets_jointly() {
    let thetas = [0.15, 0.4, 0.7, 1.0];
    let mut model = Model::new(&thetas, false, 0.0, Some(0.05 / 2.0));
    for (j, theta) in thetas.into_iter().enumerate() {
        // The model's bias is −t.
        model.problem.add_cost(&scaled(&model.bias(j), 0.25));
        (0..N).for_each(|i| {
            model.problem.hinge(
                0.25 * model.shares[i] / theta,
                &scaled(&model.at(i, j), -1.0),
                0.0,
                false,
            )
        });
        for part in model.section(j) {
            [1.0, -1.0]
                .iter()
                .for_each(|&sign| model.problem.hinge(0.25 * 0.5, &scaled(&part, sign), 0.0, true));
        }
    }
    assert_optimal(&level_sets(&thetas, 0.05), model.problem.minimum());
}

#[test]
fn one_level_set_is_the_one_class_svm() {
    let mut model = Model::new(&[0.3], false, 0.5, Some(0.0));
    model.problem.add_cost(&model.bias(0));
    (0..N).for_each(|i| {
        model.problem.hinge(model.shares[i] / 0.3, &scaled(&model.at(i, 0), -1.0), 0.0, false)
    });
    assert!((level_sets(&[0.3], 1e-5).objective / model.problem.minimum() - 1.0).abs() < 1e-4);
}
