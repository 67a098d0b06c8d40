//! The mean and variance of a conditioned function at new rows.

use vvrkhs_kernels::internal::gather::add_combination;
use vvrkhs_kernels::internal::{Lazy, check, dependence, linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

use super::centres::{Centres, Dense};

use super::local::{Local, TILE};
use crate::stored::v2;

/// The rows whose features are made at once.
const BLOCK: usize = 128;

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub(super) struct Function {
    pub(super) stored: v2::Function,
    #[serde(skip)]
    ready: Lazy<Ready>,
}

/// What is rebuilt from the stored form, on first use.
#[derive(Debug, Clone)]
struct Ready {
    centres: Centres,
    root: Matrix,
    local: Option<(Local, Dense)>,
}

impl Function {
    fn prepare(&self) -> Result<Ready> {
        let v2::Function { near, trend, centres, coefficients, root: packed, local, .. } =
            &self.stored;
        let centres = Centres::new(
            &trend.iter().fold(near.clone(), |near, trend| near + trend.clone()),
            centres,
        )?;
        let mut entries = packed.iter().copied();
        let root = Matrix::from_fn(coefficients.rows(), coefficients.rows(), |i, j| {
            if j < i { 0.0 } else { entries.next().unwrap_or(0.0) }
        });
        let local = local.as_ref().map(|local| {
            let dense = centres.at(&local.points);
            (Local::new(near, trend.as_ref(), &local.points, &dense), dense)
        });
        Ok(Ready { centres, root, local })
    }

    fn ready(&self) -> Result<&Ready> {
        self.ready.get(|| self.prepare())
    }

    pub(super) fn at(&self, x: &Matrix) -> Result<[Vec<f64>; 2]> {
        let ready = self.ready()?;
        let blocks: Vec<_> = parallel::blocks(x.rows(), BLOCK).collect();
        let parts = parallel::map(blocks.len(), |block| {
            let (means, Dense { features, mut rests }) =
                self.errors(ready, &x.view().copy_rows(blocks[block].clone()));
            rests
                .iter_mut()
                .zip(features.iter_rows())
                .for_each(|(rest, row)| *rest += linalg::dot(row, row));
            (means.into_vec(), rests)
        });
        let (means, variances): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        Ok([means.concat(), variances.concat()])
    }

    /// What is left after the neighbours is taken to be correlated as what the centres leave of the prior.
    pub(super) fn covariances(&self, x: &Matrix) -> Result<Matrix> {
        let ready = self.ready()?;
        let (_, Dense { features, rests }) = self.errors(ready, x);
        let mut covariances = dependence::of_covariances(&ready.centres.rest(x));
        covariances.update(|a, b, correlation| correlation * (rests[a] * rests[b]).sqrt());
        linalg::add_product(covariances.mat_mut(), 1.0, features.mat(), features.t());
        Ok(covariances)
    }

    /// The means, and their errors: features with independent weights of variance 1, and the variance of the rest.
    fn errors(&self, ready: &Ready, x: &Matrix) -> (Matrix, Dense) {
        let Dense { mut features, mut rests } = ready.centres.at(x);
        let mut means = self.stored.effects.apply(x);
        linalg::add_product(means.mat_mut(), 1.0, features.mat(), self.stored.coefficients.mat());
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
                    let kriging = local.krige(features.row(i), &neighbours, known);
                    add_combination(means.row_mut(i), &kriging.weights, &stored.residuals, 0);
                    rests[i] = (rests[i] - kriging.explained).max(0.0);
                    // An error in the coefficients is one in the neighbours' residuals too, and so partly cancels.
                    let less =
                        Vec::from_iter(kriging.weights.iter().map(|&(j, weight)| (j, -weight)));
                    add_combination(features.row_mut(i), &less, &dense.features, 0);
                }
            }
        }
        linalg::add_scaled(&mut rests, 1.0, self.stored.novelty.apply(x).as_slice());
        (means, Dense { features: linalg::product_with_upper(&features, &ready.root), rests })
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
        same("the number of coefficients", coefficients.rows(), size)?;
        let outputs = check::count("the number of outputs", coefficients.cols(), 1, usize::MAX)?;
        same("the size of their covariance", root.len(), size * (size + 1) / 2)?;
        for (sum, outputs) in [(effects, outputs), (novelty, 1)] {
            sum.validate()?;
            let rule = "they do not fit the centres";
            check::require(
                sum.is_function_of(centres.cols(), outputs),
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
        check::count("the number of neighbours' rows", local.points.rows(), 1, usize::MAX)?;
        same("the number of residuals", local.residuals.rows(), local.points.rows())?;
        same("the number of outputs", local.residuals.cols(), outputs)?;
        same("the number of noise levels", local.noises.len(), local.points.rows())?;
        check::count("the number of neighbours", local.neighbours, 1, 4000).map(drop)
    }
}
