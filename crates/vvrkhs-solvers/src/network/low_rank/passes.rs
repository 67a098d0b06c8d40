//! What a regression asks of the rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::sums::sum_blocks;
use vvrkhs_kernels::internal::{PreparedFeatures, parallel};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::features::Whitened;
use super::regression::Regression;
use crate::rows::{Data, Pass};

/// The rows of a design that are whitened and squared at once.
const BLOCK: usize = 1024;
/// The rows of data that one thread takes at a time.
const PIECE: usize = 16;

/// Asks for [`Sums`](super::regression::Sums). With a `fold` above 1 they are those of a sketch, in which so many
/// rows are added up under random signs (Clarkson and Woodruff, 2013). Unlike a sample, a sketch misses no rare row, so it
/// preconditions however small λ is.
#[derive(Serialize, Deserialize)]
pub(crate) struct NormalSums {
    pub(super) regression: Regression,
    pub(super) fold: usize,
}

impl NormalSums {
    /// The sum over `ranges` of their weighted rows of the design, each followed by its targets.
    fn piece(
        &self,
        raw: &PreparedFeatures,
        (shard, first_row): (Data<'_>, usize),
        ranges: impl Iterator<Item = Range<usize>>,
    ) -> Result<Vec<f64>> {
        let (features, intercepts) = (raw.count(), self.regression.intercepts());
        let width = features + intercepts + self.regression.gains().len();
        let (mut piece, mut tile) = (Vec::new(), Matrix::default());
        for range in ranges {
            let mut random = Random::new((first_row + range.start) as u64);
            let rows = self.regression.rows(shard, range)?;
            raw.tile(rows.inputs.view(), &mut tile);
            piece.resize(piece.len().max(tile.rows() * width), 0.0);
            for (i, (weight, sum)) in rows.weights.iter().zip(piece.chunks_mut(width)).enumerate() {
                let factor = weight.sqrt().copysign(random.uniform() - 0.5);
                linalg::add_scaled(sum, factor, tile.row(i));
                linalg::add_scaled(&mut sum[features..], factor, rows.intercepts.row(i));
                linalg::add_scaled(&mut sum[features + intercepts..], factor, rows.targets.row(i));
            }
        }
        Ok(piece)
    }
}

impl Pass for NormalSums {
    const NAME: &'static str = "normal sums";

    fn run(&self, shard: Data<'_>, first_row: usize, context: &Context<'_>) -> Result<Vec<Matrix>> {
        let whitened = Whitened::new(&self.regression.map)?;
        let size = whitened.raw.count() + self.regression.intercepts();
        let (columns, stride) = (self.regression.gains().len(), self.regression.block(BLOCK));
        // The threads share each block, so that there is only one large sum.
        let (mut normal, mut moments) = (Matrix::zeros(size, size), Matrix::zeros(size, columns));
        let (mut squares, mut design) = (0.0, Matrix::default());
        for block in parallel::blocks(shard.x.rows(), stride.saturating_mul(self.fold.max(1))) {
            let firsts: Vec<_> = parallel::blocks(stride.min(block.len()), PIECE).collect();
            let pieces = parallel::try_map(firsts.len(), |index| {
                context.step("summing over the rows", block.start, Some(shard.x.rows()))?;
                // Neighbouring rows may be alike, so those that are added up lie far apart.
                let starts = (block.start + firsts[index].start..block.end).step_by(stride);
                let ranges = starts.map(|start| start..block.end.min(start + firsts[index].len()));
                self.piece(&whitened.raw, (shard, first_row), ranges)
            })?;
            let rows = || pieces.iter().flat_map(|piece| piece.chunks(size + columns));
            design.reshape(rows().count(), size);
            let mut targets = Matrix::zeros(design.rows(), columns);
            for (i, row) in rows().enumerate() {
                design.row_mut(i).copy_from_slice(&row[..size]);
                targets.row_mut(i).copy_from_slice(&row[size..]);
            }
            whitened.whiten(&mut design);
            linalg::add_inner_products(&mut normal, design.mat());
            linalg::add_product(moments.mat_mut(), 1.0, design.t(), targets.mat());
            squares += linalg::dot(targets.as_slice(), targets.as_slice());
        }
        Ok(vec![normal, moments, Matrix::from_column(vec![squares])])
    }
}

/// Asks for AᵀWv and vᵀWv on the raw design A, where v is A times the unknowns, less y if `residual`.
#[derive(Serialize, Deserialize)]
pub(crate) struct NormalProduct {
    pub(super) regression: Regression,
    pub(super) unknowns: Matrix,
    pub(super) residual: bool,
}

impl Pass for NormalProduct {
    const NAME: &'static str = "normal product";

    fn run(&self, shard: Data<'_>, _: usize, context: &Context<'_>) -> Result<Vec<Matrix>> {
        let (raw, intercepts) = (self.regression.map.prepare()?, self.regression.intercepts());
        let shapes = [(raw.count() + intercepts, self.regression.gains().len()), (1, 1)];
        let block = self.regression.block((65_536 / raw.count().max(1)).clamp(16, 256));
        let (of_features, of_intercepts) = self.unknowns.mat().split_at_row(raw.count());
        let add = |sums: &mut [Matrix], tile: &mut Matrix, range| {
            let rows = self.regression.rows(shard, range)?;
            raw.tile(rows.inputs.view(), tile);
            let mut values = product(tile.mat(), of_features);
            linalg::add_product(values.mat_mut(), 1.0, rows.intercepts.mat(), of_intercepts);
            if self.residual {
                linalg::add_scaled(values.as_mut_slice(), -1.0, rows.targets.as_slice());
            }
            let weighted = values.mapped(|i, _, value| rows.weights[i] * value);
            let (in_features, in_intercepts) = sums[0].mat_mut().split_at_row_mut(raw.count());
            linalg::add_product(in_features, 1.0, tile.t(), weighted.mat());
            linalg::add_product(in_intercepts, 1.0, rows.intercepts.t(), weighted.mat());
            sums[1][(0, 0)] += linalg::dot(values.as_slice(), weighted.as_slice());
            Ok(())
        };
        sum_blocks("passing over the rows", shard.x.rows(), block, &shapes, context, add)
    }
}
