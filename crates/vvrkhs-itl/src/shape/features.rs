//! The features of the inputs on which h depends.

use vvrkhs_kernels::internal::eigen::Eigen;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::{Context, FeatureMap, Kernel, LowRank, Matrix, Result};
use vvrkhs_solvers::internal::{Blender, Nystrom};

use super::model::Term;
use crate::defaults::shape::{RANK, TRUNCATION};

/// The principal components of a kernel's Nyström features. Those of the inputs have a variance of 1 between them. Those of
/// the centre are not magnified, since left-out centres that hardly differ do so by their own rows' targets.
pub(super) struct Features {
    sees_inputs: bool,
    map: FeatureMap,
    /// They are the kernel's sections times this, less the mean.
    from_sections: Matrix,
    mean: Matrix,
    pub(super) values: Matrix,
    /// Each one's sum of squares over the observations.
    pub(super) spectrum: Vec<f64>,
}

impl Features {
    /// There are none if the kernel sees no difference between the rows.
    pub(super) fn new(
        kernel: &Kernel,
        (x, sees_inputs): (&Matrix, bool),
        counts: &[f64],
        (blender, seed): (Option<&Blender<'_>>, u64),
        context: &Context<'_>,
    ) -> Result<Option<Self>> {
        let settings = LowRank::new().max_rank(RANK).tolerance(TRUNCATION).seed(seed);
        let Nystrom { centres, root, features: raw } =
            Nystrom::new((&settings, kernel), (x, Some(counts)), blender, context)?;
        let total = counts.iter().sum::<f64>();
        let mean = product(Matrix::from_column(counts.into()).t(), raw.mat())
            .mapped(|_, _, sum| sum / total);
        let centred = raw.mapped(|_, k, value| value - mean[(0, k)]);
        let squares =
            linalg::inner_products(centred.mapped(|i, _, value| value * counts[i].sqrt()).mat());
        let Eigen { mut values, mut vectors } = Eigen::new(&squares)?.truncated(RANK, 1e-6);
        let variance = values.iter().sum::<f64>() / total;
        if variance <= 1e-9 * linalg::dot(mean.row(0), mean.row(0)) {
            return Ok(None);
        }
        let variance = if sees_inputs { variance } else { 1.0 };
        linalg::scale(&mut values, 1.0 / variance);
        vectors.update(|_, _, entry| entry / variance.sqrt());
        let mut from_sections = vectors.clone();
        root.solve_upper(from_sections.mat_mut());
        Ok(Some(Self {
            sees_inputs,
            map: FeatureMap::sections(kernel, centres)?,
            from_sections,
            mean: product(mean.mat(), vectors.mat()),
            values: product(centred.mat(), vectors.mat()),
            spectrum: values,
        }))
    }

    /// The function that has these weights on the features.
    pub(super) fn term(self, weights: &Matrix) -> Term {
        Term {
            sees_inputs: self.sees_inputs,
            map: self.map,
            coefficients: product(self.from_sections.mat(), weights.mat()),
            mean: product(self.mean.mat(), weights.mat()).into_vec(),
            prepared: Default::default(),
        }
    }
}
