//! Stochastic descent on the Gaussian marginal likelihood of blocks of rows (Chen, Zheng, Al Kontar and Raskutti, 2020).
//!
//! Every other block is the neighbourhood of a row, where fine structure shows that random rows are too far apart for.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{Prepared, linalg, parallel};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::covariance::{Covariance, Parts};
use super::labels::Labels;
use super::layout::Layout;
use super::learner::Targets;
use super::noise::{Noise, NoiseModel};
use super::parameters::Parameters;
use super::target::Warps;
use crate::defaults::learning::{
    BEND, BLOCK, FLOOR, INDICATOR_FIRMNESS, INDICATOR_NOISE, LABEL_FIRMNESS, LEAST_BEND,
    LEAST_SQUARES_STEPS, RATE, REINDEXING, STEPS, class_gain,
};
use crate::rows::{Counts, Sample, TargetMap};

/// The mapped target is a constant, plus a function with the covariance of `parts`, plus noise. For labels, that
/// sum is hidden and its sign is seen.
#[derive(Debug, Clone)]
pub(crate) struct Learned {
    pub(crate) parts: Parts,
    pub(crate) noise: Noise,
    /// Of the first target.
    pub(crate) target: TargetMap,
    /// About how many parameters the rows have determined.
    pub(crate) determined: f64,
}

pub(super) struct Descent<'a> {
    pub(super) sample: &'a Sample,
    pub(super) counts: &'a Counts,
    pub(super) layout: &'a Layout,
    pub(super) parameters: Parameters,
    pub(super) covariance: &'a mut dyn Covariance,
    pub(super) noise: NoiseModel,
    pub(super) warps: Vec<Warps>,
    pub(super) targets: Targets,
}

impl Descent<'_> {
    pub(super) fn run(
        mut self,
        mut bends: bool,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<Learned> {
        let (rows, mut random) = (self.sample.rows(), Random::new(seed));
        let (size, bend) = (rows.min(BLOCK), self.parameters.add(1, BEND).start);
        let (firmness, least_noise) = match self.targets {
            Targets::Amounts => (1.0, 0.0),
            Targets::Labels => (LABEL_FIRMNESS, 0.0),
            Targets::Indicators => (INDICATOR_FIRMNESS, INDICATOR_NOISE),
        };
        // Several targets tell more than one does, but less than independent ones would.
        let (share, mut labels) =
            (firmness * size as f64 / rows as f64 / (self.warps.len() as f64).sqrt(), None);
        let (mut sum, mut index, mut floor) = (vec![0.0; self.parameters.values.len()], None, 0.0);
        let averaged = STEPS / 4;
        for step in 0..STEPS {
            context.step("learning the kernel", step, Some(STEPS))?;
            if step >= STEPS / 8 && rows > size && (step - STEPS / 8).is_multiple_of(REINDEXING) {
                let near = self.covariance.parts(&self.parameters.values)?.near;
                index = Some((near.prepare(&self.sample.x), near.diagonal(&self.sample.x)));
            }
            let block = match &index {
                Some(index) if step % 2 == 1 => self.around(index, random.subset(rows, 1)[0], size),
                _ => random.subset(rows, size),
            };
            // A slight bend gains nothing, and would spoil a straight trend beyond the data.
            if step == STEPS / 2
                && self.warps[0].bend(self.parameters.values[bend]).abs() < LEAST_BEND
            {
                bends = false;
            }
            if !bends {
                self.parameters.values[bend] = 0.0;
            }
            if self.targets == Targets::Labels && step == LEAST_SQUARES_STEPS {
                let noise = self.noise.learned(self.layout, &self.parameters.values, floor);
                labels = Some(Labels::new(self.sample, self.counts, class_gain(noise.typical)));
            }
            let gradient;
            (gradient, floor) = parallel::alone(|| match &mut labels {
                Some(labels) => Ok((self.probit_gradient(&block, labels)?, floor)),
                None => self.gradient(&block, bends.then_some(bend), least_noise),
            })?;
            self.parameters.step(
                &gradient,
                share,
                RATE * (2.1 - 2.0 * step as f64 / STEPS as f64).min(1.0),
            );
            if step >= STEPS - averaged {
                linalg::add_scaled(&mut sum, 1.0 / averaged as f64, &self.parameters.values);
            }
        }
        let target = self.warps[0].map(if bends { self.warps[0].bend(sum[bend]) } else { 0.0 });
        let (parts, mut noise) =
            (self.covariance.parts(&sum)?, self.noise.learned(self.layout, &sum, floor));
        if let Some(labels) = labels {
            noise.typical = 1.0 / labels.gain;
        }
        self.parameters.values = sum;
        Ok(Learned { parts, noise, target, determined: self.parameters.determined() })
    }

    fn around(
        &self,
        (kernel, diagonal): &(Prepared, Vec<f64>),
        row: usize,
        size: usize,
    ) -> Vec<usize> {
        let mut values = vec![0.0; diagonal.len()];
        kernel.fill(&self.sample.x.select_rows(&[row]), 0..diagonal.len(), &mut values);
        // Single precision keeps rounding from deciding between rows that are equally far.
        let distance = |i: usize| (diagonal[i] + diagonal[row] - 2.0 * values[i]) as f32;
        let mut rows: Vec<usize> = (0..diagonal.len()).collect();
        rows.select_nth_unstable_by(size - 1, |&a, &b| {
            distance(a).total_cmp(&distance(b)).then(a.cmp(&b))
        });
        rows.truncate(size);
        rows.sort_unstable();
        rows
    }

    /// With the constant's part.
    fn gram(&mut self, rows: &[usize]) -> Result<Matrix> {
        let mut gram = Matrix::from_fn(rows.len(), rows.len(), |_, _| 1.0);
        self.covariance.add_gram(&self.parameters.values, rows, &mut gram)?;
        Ok(gram)
    }

    fn probit_gradient(&mut self, rows: &[usize], labels: &mut Labels<'_>) -> Result<Vec<f64>> {
        let slopes = labels.slopes(rows, &self.gram(rows)?)?;
        let mut gradient = vec![0.0; self.parameters.values.len()];
        self.covariance.add_gradient(&self.parameters.values, rows, &slopes, &mut gradient)?;
        Ok(gradient)
    }

    /// Of the block's negative log likelihood, with the least noise that its factorisation can bear.
    fn gradient(
        &mut self,
        rows: &[usize],
        bend: Option<usize>,
        least_noise: f64,
    ) -> Result<(Vec<f64>, f64)> {
        let mut gram = self.gram(rows)?;
        let (values, size) = (&self.parameters.values, rows.len());
        let floor =
            least_noise + FLOOR * (0..size).map(|i| gram[(i, i)]).sum::<f64>() / size as f64;
        let noises = self.noise.variances(self.layout, values, rows);
        linalg::add_diagonal(&mut gram, |i| noises[i] / self.counts.weights[rows[i]] + floor);
        let mut g = Cholesky::with_jitter(|| gram.clone())?.inverse();

        let map_at = |step: f64| {
            self.warps[0].map(bend.map_or(0.0, |bend| self.warps[0].bend(values[bend] + step)))
        };
        let maps: Vec<TargetMap> = [map_at(0.0)]
            .into_iter()
            .chain(self.warps[1..].iter().map(|warps| warps.map(0.0)))
            .collect();
        let y = self.sample.y.select_rows(rows);
        let fits = linalg::product(g.mat(), y.mapped(|_, j, y| maps[j].forward(y)).mat());
        linalg::add_product(g.mat_mut(), -1.0 / y.cols() as f64, fits.mat(), fits.t());

        let mut gradient = vec![0.0; values.len()];
        self.covariance.add_gradient(values, rows, &g, &mut gradient)?;
        let in_noise = |i: usize| {
            (g[(i, i)] * noises[i] / self.counts.weights[rows[i]] + self.counts.ties[rows[i]]) / 2.0
        };
        self.noise.add_gradient(
            self.layout,
            rows,
            &Vec::from_iter((0..size).map(in_noise)),
            &mut gradient,
        );
        if let Some(bend) = bend {
            const STEP: f64 = 0.02;
            let cost = |map: TargetMap| -> f64 {
                let copies = |i: usize| 1.0 + self.counts.ties[rows[i]];
                (0..size)
                    .map(|i| {
                        fits[(i, 0)] * map.forward(y[(i, 0)])
                            - copies(i) * (map.slope(y[(i, 0)]) / maps[0].slope(y[(i, 0)])).ln()
                    })
                    .sum()
            };
            gradient[bend] = (cost(map_at(STEP)) - cost(map_at(-STEP))) / (2.0 * STEP);
        }
        Ok((gradient, floor))
    }
}
