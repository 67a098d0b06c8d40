//! From observations to h: rounds of L-BFGS on the posterior, between which the evidence sets the prior's variances.

use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{parallel, robust};
use vvrkhs_kernels::{Context, Kernel, Matrix, Result};
use vvrkhs_solvers::Status;
use vvrkhs_solvers::internal::{Blender, Estimates, Evaluation, Sample, TrainingSet, minimise};

use super::cells::Cells;
use super::features::Features;
use super::likelihood::Likelihood;
pub(crate) use super::likelihood::Observation;
use super::model::{Shape, Tilt, familiarity, location};
use super::prior::{self, Basis, Block};
use crate::defaults::shape as defaults;
use crate::frozen::SCORE_CELLS;
use crate::report::TaskReport;

pub(crate) struct Problem<'a> {
    pub(crate) cells: Cells,
    /// The inputs, and the kernels on them.
    pub(crate) x: &'a Matrix,
    pub(crate) kernels: Vec<Kernel>,
    /// The process's leave-one-out predictions.
    pub(crate) left_out: &'a Estimates,
    pub(crate) observations: Vec<Observation>,
    /// The number of independent observations that each row is worth.
    pub(crate) counts: &'a [f64],
    /// Whether the rows can show where the target ends. The past of a series cannot.
    pub(crate) may_end: bool,
}

pub(crate) struct ShapeFit {
    pub(crate) shape: Shape,
    /// Whether the rows show that the target ends below, and above.
    pub(crate) is_closed: [bool; 2],
    pub(crate) report: TaskReport,
}

/// Each row's weight in units of an independent observation. Rows that share their `scores` are worth fewer.
pub(crate) fn independent_counts(sample: &Sample, unit: f64, scores: &[f64]) -> Vec<f64> {
    let counts = Vec::from_iter(sample.distribution_weights().iter().map(|weight| weight / unit));
    let effect = sample.design_effect(scores, &counts);
    counts.iter().map(|count| count / effect).collect()
}

impl Problem<'_> {
    pub(crate) fn fit(
        self,
        rows: &TrainingSet<'_>,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<ShapeFit> {
        let Self { cells, left_out, counts, observations, .. } = &self;
        let (extras, kernels) = (self.blurred_extras(seed), &self.kernels);
        let blender = Blender::new(rows);
        let of_kernel = |k: usize| match kernels.get(k) {
            Some(kernel) => {
                Features::new(kernel, (self.x, true), counts, (blender.as_ref(), seed), context)
            }
            None => {
                let (kernel, blender) =
                    (on_extras(&extras, counts)?, blender.as_ref().map(Blender::of_numbers));
                Features::new(&kernel, (&extras, false), counts, (blender.as_ref(), seed), context)
            }
        };
        let features =
            Vec::from_iter(parallel::try_map(kernels.len() + 1, of_kernel)?.into_iter().flatten());
        let (mut seen, mut is_empty) = (vec![0.0; cells.count()], vec![true; cells.count()]);
        for (Observation { within, .. }, count) in observations.iter().zip(*counts) {
            seen[cells.of(within[0].midpoint(within[1]))] +=
                count * f64::from(within[1].is_finite());
            let first = cells.of(within[0]);
            is_empty[first..=cells.of(within[1].next_down()).max(first)].fill(false);
        }
        let [shared, moving] = Basis::both(cells, &seen);
        let mut blocks = vec![Block::new(shared, vec![counts.iter().sum()])];
        blocks.extend(
            features.iter().map(|features| Block::new(moving.clone(), features.spectrum.clone())),
        );
        let likelihood = |i: usize| Likelihood::new(cells, location(left_out, i), observations[i]);
        let mut objective = Objective {
            likelihoods: parallel::map(counts.len(), likelihood),
            counts,
            novelties: &left_out.novelties,
            features: &features,
            prior: prior::mean(cells),
            basis: moving.functions,
            blocks,
        };

        let (last, total) = (cells.count() - 1, counts.iter().sum::<f64>());
        let mut at = objective.evaluate(&objective.weights(), true)?;
        let (mut status, mut evaluations) = (Status::Converged, 0);
        for (round, &most) in defaults::EVALUATIONS.iter().enumerate() {
            context.step("fitting the shape", round, Some(defaults::EVALUATIONS.len()))?;
            for (block, gradient) in
                objective.blocks.iter_mut().zip(&at.gradients).filter(|_| round > 0)
            {
                block.learn_variances(&at.information, gradient)?;
            }
            let used;
            (status, used) = objective.descend(&at.information, most)?;
            (at, evaluations) =
                (objective.evaluate(&objective.weights(), true)?, evaluations + used);
            // In an empty cell, the slope is the number of rows that were expected. Whether the target ends is not
            // known until the score has a shape.
            let is_judged = |cell: usize| !cell.is_multiple_of(last) || (round > 0 && self.may_end);
            for cell in (0..=last).filter(|&cell| is_empty[cell] && is_judged(cell)) {
                let blurred = if cell % last == 0 { defaults::BLURRED * total } else { 0.0 };
                let odds = defaults::EMPTY_ODDS * (at.slopes[SCORE_CELLS + cell] - blurred).exp();
                let tilt = &mut objective.prior[SCORE_CELLS + cell];
                *tilt = (*tilt + defaults::EMPTY_ODDS.ln_1p()
                    - odds.max(defaults::EMPTY_ODDS).ln_1p())
                .max(-defaults::EMPTIEST);
            }
        }

        let is_closed =
            [0, last].map(|cell| objective.prior[SCORE_CELLS + cell] < -defaults::CLOSED);
        let (mut tilt, of_atoms) =
            (objective.tilt(&objective.weights()), objective.blocks[0].last_family());
        if cells.atoms.iter().any(Option::is_some) {
            linalg::add_scaled(&mut tilt.prior, 1.0, &of_atoms);
            linalg::add_scaled(&mut tilt.shared, -1.0, &of_atoms);
        }
        let blocks = objective.blocks;
        let report = TaskReport {
            status,
            theta_kernel: "bumps in the residual and in the target".into(),
            lambda: 0.5 / (total * blocks[blocks.len().min(2) - 1].typical_variance()),
            bias_lambda: Some(0.5 / (total * blocks[0].typical_variance())),
            tuned: vec!["mean".into(), "lambda".into()],
            objective: at.loss / total,
            smoothed_objective: at.loss / total,
            risk: at.loss / total,
            rank: features.iter().map(|features| features.spectrum.len()).sum(),
            anchors: tilt.prior.len(),
            evaluations,
            rkhs_norm: blocks[1..].iter().map(Block::squared_norm).sum::<f64>().sqrt(),
            bias_norm: blocks[0].squared_norm().sqrt(),
            ..TaskReport::closed_form(kernels[0].to_string(), rows)
        };
        let terms = features
            .into_iter()
            .zip(&blocks[1..])
            .map(|(features, block)| features.term(&block.weights));
        let end = |pick: fn(f64, f64) -> f64| left_out.means.iter().copied().fold(f64::NAN, pick);
        let shape = Shape {
            tilt,
            terms: terms.collect(),
            centres: [end(f64::min), end(f64::max)],
            cells: self.cells,
        };
        Ok(ShapeFit { shape, is_closed, report })
    }

    /// A row's left-out centre is the fit at its inputs less its leverage times its own residual. From the exact centre and the
    /// inputs, h could subtract the two and read the target, which no new row allows. Noise on the centre drowns that
    /// difference. Like the leverage, it falls with the observations that share the inputs, whose merged rows it would tell apart.
    fn blurred_extras(&self, seed: u64) -> Matrix {
        let (mut extras, mut random) = (self.left_out.extras(), Random::new(!seed));
        let inputs = |row: usize| self.x.row(row).iter().map(|x| x.to_bits());
        for run in Vec::from_iter(0..self.x.rows()).chunk_by(|&a, &b| inputs(a).eq(inputs(b))) {
            let sharing = run.iter().map(|&row| self.counts[row]).sum::<f64>().max(1.0);
            for &row in run {
                let deviation =
                    defaults::CENTRE_NOISE * self.left_out.spreads[row].min(1.0) / sharing;
                extras[(row, 0)] += deviation * random.normal();
            }
        }
        extras
    }
}

/// The kernel on the centre and the spread.
fn on_extras(extras: &Matrix, counts: &[f64]) -> Result<Kernel> {
    let scale = |c: usize| robust::moments(&extras.column(c), counts).1.max(0.5);
    Kernel::gaussian(vec![scale(0), scale(1)])
}

struct Objective<'a> {
    likelihoods: Vec<Likelihood>,
    counts: &'a [f64],
    novelties: &'a [f64],
    features: &'a [Features],
    prior: Vec<f64>,
    /// That of the features.
    basis: Matrix,
    /// The shared part's, and then one for each kernel's features.
    blocks: Vec<Block>,
}

/// Over the rows, without the prior.
struct Sums {
    loss: f64,
    /// In h, and in each block's weights.
    slopes: Vec<f64>,
    gradients: Vec<Matrix>,
    /// The mean outer product of a row's slopes, if it was asked for.
    information: Matrix,
}

impl Objective<'_> {
    fn weights(&self) -> Vec<Matrix> {
        self.blocks.iter().map(|block| block.weights.clone()).collect()
    }

    fn tilt(&self, weights: &[Matrix]) -> Tilt {
        let shared = product(weights[0].mat(), self.blocks[0].basis.functions.mat()).into_vec();
        Tilt { prior: self.prior.clone(), shared, basis: self.basis.clone() }
    }

    fn evaluate(&self, weights: &[Matrix], wants_information: bool) -> Result<Sums> {
        let (tilt, width, total) =
            (self.tilt(weights), self.prior.len(), self.counts.iter().sum::<f64>());
        let start = || Sums {
            loss: 0.0,
            slopes: vec![0.0; width],
            gradients: weights.iter().map(|weights| weights.mapped(|_, _, _| 0.0)).collect(),
            information: if wants_information {
                Matrix::zeros(width, width)
            } else {
                Matrix::default()
            },
        };
        let parts = parallel::fold(self.counts.len(), 256, start, |sums, rows| {
            let features = |k: usize| self.features[k].values.mat().subrows(rows.start, rows.len());
            let mut on_basis = Matrix::zeros(rows.len(), self.basis.rows());
            for (k, weights) in weights[1..].iter().enumerate() {
                linalg::add_product(on_basis.mat_mut(), 1.0, features(k), weights.mat());
            }
            let mut tilts = tilt.at(&on_basis, &self.novelties[rows.clone()]);
            let mut slopes = Matrix::zeros(rows.len(), width);
            for (k, i) in rows.clone().enumerate() {
                let slopes = slopes.row_mut(k);
                sums.loss += self.counts[i] * self.likelihoods[i].loss(tilts.row_mut(k), slopes);
                linalg::scale(slopes, self.counts[i] * familiarity(self.novelties[i]));
                linalg::add_scaled(&mut sums.slopes, 1.0, slopes);
            }
            let on_basis = product(slopes.mat(), self.basis.t());
            for (k, gradient) in sums.gradients[1..].iter_mut().enumerate() {
                linalg::add_product(
                    gradient.mat_mut(),
                    1.0,
                    features(k).transpose(),
                    on_basis.mat(),
                );
            }
            if wants_information {
                for (k, i) in rows.enumerate() {
                    linalg::scale(slopes.row_mut(k), (self.counts[i] * total).sqrt().recip());
                }
                linalg::add_product(sums.information.mat_mut(), 1.0, slopes.t(), slopes.mat());
            }
            Ok(())
        })?;
        let mut sums = start();
        for part in parts {
            sums.loss += part.loss;
            linalg::add_scaled(&mut sums.slopes, 1.0, &part.slopes);
            sums.gradients
                .iter_mut()
                .zip(&part.gradients)
                .for_each(|(sum, part)| sum.add_padded(part));
            sums.information.add_padded(&part.information);
        }
        sums.gradients[0] = product(
            Matrix::from_column(sums.slopes.clone()).t(),
            self.blocks[0].basis.functions.t(),
        );
        Ok(sums)
    }

    /// Moves the weights to their mode, in coordinates in which the posterior is nearly standard normal. It gives the
    /// number of evaluations too.
    fn descend(&mut self, information: &Matrix, most: usize) -> Result<(Status, usize)> {
        let posteriors = self
            .blocks
            .iter()
            .map(|block| block.posterior(information))
            .collect::<Result<Vec<_>>>()?;
        let size = self.blocks.iter().map(|block| block.weights.as_slice().len()).sum();
        let tolerance = defaults::tolerance(self.counts.iter().sum());
        let found = minimise(vec![0.0; size], most, |mut point: &[f64]| {
            let mut weights = self.weights();
            for (weights, posterior) in weights.iter_mut().zip(&posteriors) {
                weights.add_padded(&posterior.step(point));
                point = &point[weights.as_slice().len()..];
            }
            let (Sums { loss: mut value, gradients, .. }, mut gradient) =
                (self.evaluate(&weights, false)?, Vec::new());
            for (k, mut of_loss) in gradients.into_iter().enumerate() {
                let (penalty, of_prior) = self.blocks[k].penalty(&weights[k]);
                of_loss.add_padded(&of_prior);
                gradient.extend(posteriors[k].standard(&of_loss));
                value += penalty;
            }
            let done = linalg::dot(&gradient, &gradient) / 2.0 < tolerance;
            Ok(Evaluation { value, gradient, done, detail: weights })
        })?;
        self.blocks
            .iter_mut()
            .zip(found.at.detail)
            .for_each(|(block, weights)| block.weights = weights);
        Ok((found.status, found.evaluations))
    }
}
