//! What a process asks of the rows past its sample.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::parallel;
use vvrkhs_kernels::{Context, Kernel, Matrix, Result};

use super::centres::Centres;
use super::design::{Design, Sums};
use super::effects::Effects;
use super::model::{indicators, with_new_group};
use crate::learn::Noise;
use crate::rows::{Data, Pass, Sample, TargetMap};
use crate::shape::Shape;
use crate::sites::{probit, sign};

const BLOCK: usize = 8192;

/// How a row's target becomes a Gaussian observation.
#[derive(Serialize, Deserialize)]
pub(super) enum Observation {
    /// The mapped target, within these limits.
    Amount { target: TargetMap, limits: [f64; 2], noise: Noise },
    /// The site at the function that the sample gave, which is one Newton step from it.
    Class { coefficients: Matrix },
}

/// Asks for [`Sums`], where what the centres leave out counts as independent noise.
#[derive(Serialize, Deserialize)]
pub(crate) struct ProcessSums {
    pub(super) kernel: Kernel,
    pub(super) centres: Matrix,
    pub(super) effects: Effects,
    pub(super) shape: Option<Shape>,
    pub(super) observation: Observation,
    /// If the target is the number of one of so many classes.
    pub(super) classes: Option<usize>,
    pub(super) has_groups: bool,
    /// The weight of one observation.
    pub(super) unit: f64,
    /// Targets whose rows do not count.
    pub(super) skipped: Vec<f64>,
    /// The one to read, if the rows have several.
    pub(super) task: Option<usize>,
}

impl Pass for ProcessSums {
    const NAME: &'static str = "process sums";

    fn run(&self, shard: Data<'_>, _: usize, context: &Context<'_>) -> Result<Vec<Matrix>> {
        let (centres, rows) = (Centres::new(&self.kernel, &self.centres)?, shard.x.rows());
        let outputs = self.classes.unwrap_or(1);
        let zeros = || Sums::zeros(self.effects.size() + 1 + self.centres.rows(), outputs);
        let is_wanted = |&(task, y): &(usize, f64)| {
            task == self.task.unwrap_or(0) && !self.skipped.contains(&y)
        };
        let is_used = |&row: &usize| shard.outputs(row).any(|output| is_wanted(&output));
        let parts = parallel::fold(rows, BLOCK, zeros, |sums, block| {
            context.step("summing over the rows", block.start, Some(rows))?;
            let Sample { x, y, weights, .. } =
                Sample::gather(shard, block.filter(is_used)).of_task(self.task.unwrap_or(0));
            let (offsets, x) = match &self.shape {
                Some(shape) => (shape.at(&x)?, shape.held(&x)),
                None => (vec![0.0; x.rows()], x),
            };
            let (x, y) = (with_new_group(x, self.has_groups), indicators(y, self.classes));
            let design = Design::new(&self.effects, &x, centres.at(&x));
            let rests = &design.dense.rests;
            let (targets, noises): (Vec<f64>, Vec<f64>) = match &self.observation {
                Observation::Amount { target, limits: [low, high], noise } => (
                    y.mapped(|i, _, y| (target.forward(y) - offsets[i]).max(*low).min(*high))
                        .into_vec(),
                    noise.at(&x),
                ),
                Observation::Class { coefficients } => {
                    let site = |(i, mean): (usize, f64)| {
                        let (target, noise) = probit(sign(y[(i, 0)]), mean + offsets[i], rests[i]);
                        (target - offsets[i], noise)
                    };
                    design.apply(coefficients).into_vec().into_iter().enumerate().map(site).unzip()
                }
            };
            let variances = Vec::from_iter(
                (0..x.rows()).map(|i| (rests[i] + noises[i]) * self.unit / weights[i]),
            );
            sums.add(
                1.0,
                &design.independent_sums(&Matrix::new(x.rows(), outputs, targets)?, &variances),
            );
            Ok(())
        })?;
        let mut total = zeros();
        parts.iter().for_each(|part| total.add(1.0, part));
        Ok(vec![total.normal, total.moments])
    }
}
