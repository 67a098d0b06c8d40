//! What a process asks of the rows that its cells have no room for. They inform the global weights and the levels.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::mixed::Mapped;
use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Context, Kernel, Matrix, Result};

use super::effects::Effects;
use super::inducing::Inducing;
use super::kernel::Noise;
use super::levels::Levels;
use super::likelihood::{Marginals, Normal, Observations, Response};
use super::monotone::Shape;
use super::series::{Drift, Sizes};
use super::weights::{Design, Sums};
use crate::rows::{BeyondSample, Counts, Data, Pass, Sample, TargetMap, TrainingSet};

/// The rows that are summed at once.
const BLOCK: usize = 64;

/// The model as the sample gave it, without its cells. What those would explain counts as independent noise.
#[derive(Serialize, Deserialize)]
pub(crate) struct PastSample {
    pub(super) rows: BeyondSample,
    pub(super) response: Response,
    /// Targets whose rows do not count.
    pub(super) skipped: Vec<f64>,
    /// The weight of one observation.
    pub(super) unit: f64,
    pub(super) kernel: Kernel,
    pub(super) scale: f64,
    pub(super) target: TargetMap,
    pub(super) noise: Noise,
    pub(super) shape: Option<Shape>,
    pub(super) inducing: Matrix,
    pub(super) effects: Effects,
    pub(super) weights: Matrix,
    pub(super) levels: Vec<Levels>,
    pub(super) drift: Option<Drift>,
    pub(super) sizes: Option<Sizes>,
    /// Whether it asks for each category's sums, or for those of the weights.
    pub(super) asks_levels: bool,
}

impl PastSample {
    /// Updates the levels in one pass, and then sums for the weights in another.
    pub(super) fn gather(&mut self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<Sums> {
        if !self.levels.is_empty() {
            let found = rows.run_many(self, self.levels.len(), context)?;
            self.levels
                .iter_mut()
                .zip(&found)
                .for_each(|(levels, more)| levels.sums.add_padded(more));
        }
        self.asks_levels = false;
        let [normal, moments] = rows.run(self, context)?;
        Ok(Sums { normal, moments })
    }

    fn zeros(&self) -> Vec<Matrix> {
        let (size, outputs) = (self.weights.rows(), self.weights.cols());
        match self.asks_levels {
            true => vec![Matrix::zeros(0, 1 + outputs); self.levels.len()],
            false => vec![Matrix::zeros(size, size), Matrix::zeros(size, outputs)],
        }
    }

    fn add(&self, mut sample: Sample, inducing: &Inducing, totals: &mut [Matrix]) -> Result<()> {
        let (likelihood, rows) = (self.response.likelihood(), sample.rows());
        if let Some(sizes) = &self.sizes {
            sample.y.update(|i, _, y| sizes.forward(sample.x.row(i), y));
        }
        let mut offsets = Marginals::zeros(rows, self.weights.cols());
        let mut x = sample.inputs_and_groups(self.inducing.cols());
        if let Some(shape) = &self.shape {
            (offsets.means, x) = (Matrix::from_column(shape.at(&sample.x)?), shape.held(&x));
        }
        let points = Mapped::new(&self.kernel, &x);
        let features = inducing.features(&points);
        let design = Design::new(&self.effects, &x, &features, self.scale);
        let rest =
            |(prior, row): (f64, &[f64])| self.scale * (prior - linalg::dot(row, row)).max(0.0);
        offsets.variances =
            points.diagonal().into_iter().zip(features.iter_rows()).map(rest).collect();
        let mut noises = self.noise.at(&x);
        if let Some(drift) = &self.drift {
            offsets.add(1.0, &drift.at(&sample.x));
            drift.scale_noises(&sample.x, &mut noises, self.noise.typical);
        }
        let mut function =
            Marginals { means: design.apply(&self.weights), variances: vec![0.0; rows] };
        function.add(1.0, &offsets);
        let mut of_levels = Marginals::zeros(rows, self.weights.cols());
        self.levels.iter().for_each(|levels| levels.add_cavities(&x, None, 1.0, &mut of_levels));

        // Each site is one Newton step from the sample's function.
        let targets = likelihood.targets(sample.y).mapped(|_, _, y| self.target.forward(y));
        let site = |(i, noise): (usize, &f64)| {
            let mean = function.means[(i, 0)] + of_levels.means[(i, 0)];
            let variance = function.variances[i] + of_levels.variances[i];
            likelihood.observe(targets[(i, 0)], *noise, Normal { mean, variance })
        };
        let sites = noises.iter().enumerate().map(site).collect();
        let weights = sample.weights.iter().map(|weight| weight / self.unit).collect();
        let counts = Counts { weights, ties: Vec::new(), unit: self.unit };
        let mut sites = Observations { targets, noises, counts, sites }.gaussian();
        if self.asks_levels {
            sites.add(-1.0, &function);
            for (levels, total) in self.levels.iter().zip(totals) {
                let mut others = of_levels.clone();
                levels.add_cavities(&x, None, -1.0, &mut others);
                levels.tally(&x, &sites, &others, total);
            }
        } else if let [normal, moments] = totals {
            sites.add(-1.0, &offsets);
            sites.add(-1.0, &of_levels);
            let precision =
                Matrix::from_fn(rows, rows, |i, j| f64::from(i == j) / sites.variances[i]);
            design.add_sums(&sites.means, &precision, [normal, moments]);
        }
        Ok(())
    }
}

impl Pass for PastSample {
    const NAME: &'static str = "past the sample";

    fn run(&self, shard: Data<'_>, first_row: usize, context: &Context<'_>) -> Result<Vec<Matrix>> {
        let (inducing, rows) = (
            Inducing::new(Mapped::new(&self.kernel, &self.inducing))?,
            self.rows.rows_in(shard, first_row),
        );
        let parts = parallel::fold(
            rows.len(),
            BLOCK,
            || self.zeros(),
            |totals, block| {
                context.step("summing over the rows", block.start, Some(rows.len()))?;
                let sample = self.rows.gather(shard, &rows[block]);
                let counted =
                    (0..sample.rows()).filter(|&row| !self.skipped.contains(&sample.y[(row, 0)]));
                self.add(sample.select(&Vec::from_iter(counted)), &inducing, totals)
            },
        )?;
        let mut totals = self.zeros();
        parts.iter().for_each(|part| {
            totals.iter_mut().zip(part).for_each(|(total, part)| total.add_padded(part))
        });
        Ok(totals)
    }
}
