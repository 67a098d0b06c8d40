//! The whole objective at one point: risk, penalties, gradient and duality gap.

use vvrkhs_kernels::internal::linalg::{self, dot, product};
use vvrkhs_kernels::internal::parallel;
use vvrkhs_kernels::internal::sums::sum_blocks;
use vvrkhs_kernels::{Context, Error, Kernel, Matrix, Result};

use super::problem::{Coefficients, Problem, Training, Value};
use super::risk::{Risk, RiskPass, Rows};
use crate::loss::LossValue;
use crate::settings::{Order, Regulariser};

/// A multiplier for each anchor and row, and how softly they are enforced.
pub(super) struct Constraints {
    pub(super) multipliers: Matrix,
    pub(super) softness: f64,
}

pub(super) struct Objective<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) training: &'a Training<'a>,
    pub(super) smoothing: f64,
    pub(super) constraints: Option<Constraints>,
}

impl Objective<'_> {
    pub(super) fn risk(&self, at: &Coefficients) -> Risk {
        let problem = self.problem;
        Risk {
            thetas: problem.anchors.points().clone(),
            shares: problem
                .anchors
                .weights()
                .iter()
                .map(|weight| weight / self.training.total_weight)
                .collect(),
            probes: problem.probes.clone(),
            offsets: problem.bias_probes.iter_rows().map(|row| dot(row, &at.bias)).collect(),
            coefficients: at.features.clone(),
            smoothing: self.smoothing,
            crossing_penalty: if let Order::Penalty(weight) = problem.order { weight } else { 0.0 },
        }
    }

    fn rows(&self, range: std::ops::Range<usize>) -> Rows<'_> {
        Rows {
            features: self.training.features.values.mat().subrows(range.start, range.len()),
            y: &self.training.y[range.clone()],
            weights: &self.training.weights[range.clone()],
            constraints: self
                .constraints
                .as_ref()
                .map(|state| (&state.multipliers, range, state.softness)),
        }
    }

    fn sums(&self, at: &Coefficients, context: &Context<'_>) -> Result<[Matrix; 3]> {
        let (features, loss, mut risk) = (self.training.features, self.problem.loss, self.risk(at));
        let Some((rows, target)) = self.training.stream else {
            let (rows, block) = (features.values.rows(), risk.block());
            let run = || {
                sum_blocks("", rows, block, &risk.shapes(), &Context::new(), |sums, _, range| {
                    risk.add(loss, self.rows(range), sums);
                    Ok(())
                })
            };
            let small =
                rows * (risk.coefficients.as_slice().len() + 20 * risk.probes.rows()) < 2_000_000;
            return if small { parallel::alone(run) } else { run() }.map(Risk::three_sums);
        };
        risk.coefficients = features.whitened.raw_coefficients(risk.coefficients);
        let [in_features, in_offsets, values] = match (rows.local(), loss.name()) {
            (Some(data), _) => {
                Risk::three_sums(risk.stream(loss, &features.map, target, data, context)?)
            }
            (None, Some(name)) => rows.run(
                &RiskPass { risk, loss: name.into(), map: features.map.clone(), target },
                context,
            )?,
            (None, None) => {
                return Err(Error::Unsupported(
                    "a loss of your own cannot be sent to shards".into(),
                ));
            }
        };
        Ok([features.whitened.whitened_gradient(in_features), in_offsets, values])
    }

    /// The value and the smoothed objective's gradient.
    ///
    /// Replacing each loss by its supporting line leaves a quadratic below the objective, whose
    /// minimum is ‖gradient‖²/4λ under its value here. That is the dual objective.
    pub(super) fn evaluate(
        &self,
        at: &Coefficients,
        context: &Context<'_>,
    ) -> Result<(Value, Coefficients)> {
        let problem = self.problem;
        let [mut in_features, mut in_offsets, sums] = self.sums(at, context)?;
        let sum = sums.as_slice();
        let mut total = LossValue { exact: sum[0], smoothed: sum[1], support: sum[2], slope: 0.0 };
        for (j, &weight) in problem.anchors.weights().iter().enumerate() {
            let slope = problem.bias_slope * weight;
            total =
                total + LossValue::smooth(slope * dot(problem.bias_probes.row(j), &at.bias), 0.0);
            in_offsets[(j, 0)] += slope;
        }
        let mut in_bias = product(problem.bias_probes.t(), in_offsets.mat()).into_vec();
        linalg::add_scaled(&mut in_bias, 2.0 * problem.bias_lambda, &at.bias);
        total = total + LossValue::smooth(problem.bias_lambda * dot(&at.bias, &at.bias), 0.0);

        let smoothed_gap = if problem.regulariser == Regulariser::Unsquared {
            let mut sections = self.sections(at);
            for (j, &weight) in problem.anchors.weights().iter().enumerate() {
                let norm = dot(sections.row(j), sections.row(j)).sqrt();
                let term = LossValue::absolute(norm, self.smoothing) * (problem.lambda * weight);
                linalg::scale(
                    sections.row_mut(j),
                    if norm > 0.0 { term.slope / norm } else { 0.0 },
                );
                total = total + term;
            }
            linalg::add_product(
                in_features.mat_mut(),
                1.0,
                sections.t(),
                problem.probes.mat().subrows(0, sections.rows()),
            );
            f64::INFINITY
        } else {
            let (w, slopes) = (at.features.as_slice(), in_features.as_mut_slice());
            linalg::add_scaled(slopes, 2.0 * problem.lambda, w);
            total = total + LossValue::smooth(problem.lambda * dot(w, w), 0.0);
            dot(slopes, slopes) / (4.0 * problem.lambda)
                + dot(&in_bias, &in_bias) / (4.0 * problem.bias_lambda)
        };
        let gap = (total.exact - total.support).max(0.0) + smoothed_gap;
        let value =
            Value { exact: total.exact, smoothed: total.smoothed, risk: sum[3], smoothed_gap, gap };
        Ok((value, Coefficients { features: in_features, bias: in_bias }))
    }

    /// f(·)(θⱼ) in the features' coordinates, one row an anchor.
    pub(super) fn sections(&self, at: &Coefficients) -> Matrix {
        product(self.problem.probes.mat().subrows(0, self.problem.anchors.count()), at.features.t())
    }

    /// Each probe's weight times its loss's mean curvature, by a secant over some of the rows.
    pub(super) fn curvature(&self, at: &Coefficients) -> Vec<f64> {
        let (problem, training, m) = (self.problem, self.training, self.problem.anchors.count());
        let rows: Vec<usize> = (0..training.y.len()).step_by(training.y.len() / 1500 + 1).collect();
        let values = self.risk(at).predictions(training.features.values.select_rows(&rows).mat());
        let pick = |all: &[f64]| rows.iter().map(|&i| all[i]).collect::<Vec<_>>();
        let (y, weights) = (pick(training.y), pick(training.weights));
        let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let width = self.smoothing.max(0.02 * problem.scale);
        let mean = |probe: usize| {
            let (theta, u) = (problem.anchors.points().row(probe % m), values.row(probe));
            let share_where = |holds: &dyn Fn(usize) -> bool| {
                (0..u.len()).filter(|&i| holds(i)).map(|i| weights[i]).sum::<f64>() / total
            };
            match (&self.constraints, problem.order) {
                _ if probe < m => {
                    let slope = |step: f64| {
                        let mut moved = Matrix::from_fn(1, u.len(), |_, i| u[i] + step);
                        let batch = problem.loss.evaluate_batch(
                            &problem.anchors.points().select_rows(&[probe]),
                            &y,
                            &moved,
                        );
                        let (share, moved) = (1.0 / total, moved.as_mut_slice());
                        let sum = match batch {
                            Some(terms) => super::risk::accumulate(&terms, share, &weights, moved),
                            None => problem.loss.accumulate(
                                theta,
                                share,
                                self.smoothing,
                                &y,
                                &weights,
                                moved,
                            ),
                        };
                        sum.slope
                    };
                    // A wide secant serves where no row is near a kink yet.
                    let secant = |width: f64| (slope(width) - slope(-width)) / (2.0 * width);
                    secant(width).max(secant(5.0 * problem.scale)).max(1e-3 / problem.scale)
                }
                (Some(state), _) => {
                    share_where(&|i| {
                        state.multipliers[(probe - m, rows[i])] * state.softness > u[i]
                    }) / state.softness
                }
                (None, Order::Penalty(weight)) => {
                    weight * share_where(&|i| u[i].abs() < width) / (2.0 * width)
                }
                _ => 0.0,
            }
        };
        (0..values.rows()).map(|probe| problem.anchors.weights()[probe % m] * mean(probe)).collect()
    }

    /// What the gap gains when the dual uses the exact K_X in place of its factor.
    pub(super) fn truncation_gap(&self, at: &Coefficients, kernel: &Kernel, x: &Matrix) -> f64 {
        let risk = self.risk(at);
        let mut sums = risk.shapes().map(|(rows, cols)| Matrix::zeros(rows, cols));
        let dual = risk.add(self.problem.loss, self.rows(0..x.rows()), &mut sums);
        let exact = dot(dual.as_slice(), kernel.prepare(x).apply_symmetric(x, &dual).as_slice());
        (exact - dot(sums[0].as_slice(), sums[0].as_slice())).max(0.0) / (4.0 * self.problem.lambda)
    }
}
