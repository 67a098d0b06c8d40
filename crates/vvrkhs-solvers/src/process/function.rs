//! The mean and variance of a conditioned function at new rows.

use std::sync::OnceLock;

use vvrkhs_kernels::internal::{check, linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

use super::centres::{Centres, Dense};
use super::design::combined;
use super::local::{Local, TILE};
use crate::sites::LeftOut;
use crate::stored::v2;

/// The rows whose features are made at once.
const BLOCK: usize = 128;

#[derive(Debug, Clone)]
pub(crate) struct Function {
    pub(crate) stored: v2::Function,
    ready: OnceLock<Result<Ready>>,
}

/// What is rebuilt from the stored form, on first use.
#[derive(Debug, Clone)]
struct Ready {
    centres: Centres,
    root: Matrix,
    local: Option<(Local, Dense)>,
}

impl Function {
    pub(crate) fn new(stored: v2::Function) -> Self {
        Self { stored, ready: OnceLock::new() }
    }

    fn prepare(&self) -> Result<Ready> {
        let v2::Function { near, trend, centres, coefficients, root: packed, local, .. } =
            &self.stored;
        let centres = Centres::new(
            &trend.iter().fold(near.clone(), |near, trend| near + trend.clone()),
            centres,
        )?;
        let mut entries = packed.iter().copied();
        let root = Matrix::from_fn(coefficients.len(), coefficients.len(), |i, j| {
            if j < i { 0.0 } else { entries.next().unwrap_or(0.0) }
        });
        let local = local.as_ref().map(|local| {
            (Local::new(near, trend.as_ref(), &local.points), centres.at(&local.points))
        });
        Ok(Ready { centres, root, local })
    }

    pub(super) fn at(&self, x: &Matrix) -> Result<LeftOut> {
        // Preparing runs in parallel, and so must not hold the cell's lock: a waiting thread could be given its work.
        if self.ready.get().is_none() {
            let _ = self.ready.set(self.prepare());
        }
        let ready = self.ready.get().expect("set above").as_ref().map_err(Clone::clone)?;
        let blocks: Vec<_> = parallel::blocks(x.rows(), BLOCK).collect();
        let pairs = parallel::map(blocks.len(), |block| {
            self.at_block(ready, &x.view().copy_rows(blocks[block].clone()))
        });
        let (means, variances) = pairs.into_iter().flatten().unzip();
        Ok(LeftOut { means, variances })
    }

    fn at_block(&self, ready: &Ready, x: &Matrix) -> Vec<(f64, f64)> {
        let Dense { mut features, mut rests } = ready.centres.at(x);
        let mut means = self.stored.effects.apply(x).into_vec();
        means
            .iter_mut()
            .zip(features.iter_rows())
            .for_each(|(mean, row)| *mean += linalg::dot(row, &self.stored.coefficients));
        if let Some(((local, dense), stored)) = ready.local.as_ref().zip(self.stored.local.as_ref())
        {
            let known = (dense, &stored.noises[..]);
            for rows in parallel::blocks(x.rows(), TILE) {
                let tile = [x, &features].map(|all| all.view().copy_rows(rows.clone()));
                let found = local.neighbours(
                    (&tile[0], &tile[1]),
                    |_| stored.points.rows(),
                    known,
                    stored.neighbours,
                );
                for (i, neighbours) in rows.zip(found) {
                    let kriging = local.krige(&neighbours, known);
                    means[i] += combined(&kriging.weights, &stored.residuals);
                    rests[i] = (rests[i] - kriging.explained).max(0.0);
                    // An error in the coefficients is one in the neighbours' residuals too, and so partly cancels.
                    for (j, weight) in kriging.weights {
                        linalg::add_scaled(features.row_mut(i), -weight, dense.features.row(j));
                    }
                }
            }
        }
        linalg::add_scaled(&mut rests, 1.0, self.stored.novelty.apply(x).as_slice());
        let spread = linalg::product(features.mat(), ready.root.mat());
        let variances =
            spread.iter_rows().zip(rests).map(|(row, rest)| rest + linalg::dot(row, row));
        means.into_iter().zip(variances).collect()
    }

    pub(super) fn validate(&self) -> Result<()> {
        let v2::Function {
            near,
            trend,
            effects,
            novelty,
            centres,
            coefficients,
            root,
            local,
            inflation,
        } = &self.stored;
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        let size = 1 + check::count("the number of centres", centres.rows(), 1, usize::MAX)?;
        same("the number of coefficients", coefficients.len(), size)?;
        same("the size of their covariance", root.len(), size * (size + 1) / 2)?;
        for sum in [effects, novelty] {
            sum.validate()?;
            let rule = "they do not fit the centres";
            check::require(
                sum.is_function_of(centres.cols()),
                "the number of the effects' columns",
                sum.columns,
                rule,
            )?;
        }
        check::positive("the inflation", *inflation)?;
        for points in [centres].into_iter().chain(local.as_ref().map(|local| &local.points)) {
            same("the number of columns", points.cols(), centres.cols())?;
            [near]
                .into_iter()
                .chain(trend)
                .try_for_each(|kernel| kernel.check_inputs("the stored rows", points.view()))?;
        }
        let Some(local) = local else { return Ok(()) };
        same("the number of residuals", local.residuals.len(), local.points.rows())?;
        same("the number of noise levels", local.noises.len(), local.points.rows())?;
        check::count("the number of neighbours", local.neighbours, 1, 4000).map(drop)
    }
}
