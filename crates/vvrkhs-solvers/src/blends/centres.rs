//! Nyström features whose centres need not be rows.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::{Context, Kernel, LowRank, Matrix, Result};

use super::blender::Blender;

pub struct Nystrom {
    pub centres: Matrix,
    /// Of the centres' Gram matrix.
    pub root: Cholesky,
    /// With a row for each row of the table.
    pub features: Matrix,
}

impl Nystrom {
    /// On the pivots of a factor with these `settings`, or with a `blender` on their blends.
    pub fn new(
        (settings, kernel): (&LowRank, &Kernel),
        (x, weights): (&Matrix, Option<&[f64]>),
        blender: Option<&Blender<'_>>,
        context: &Context<'_>,
    ) -> Result<Self> {
        let factor = settings.factor_with(kernel, x, weights, context)?;
        let Some(blender) = blender else {
            let (centres, root) = (x.select_rows(factor.pivots()), factor.root());
            return Ok(Self { centres, root, features: factor.into_features() });
        };
        let centres = blender.of_rows(x, factor.features(), factor.pivots())?;
        drop(factor);
        let gram = kernel.gram(&centres, &centres)?;
        let (root, mut features) =
            (Cholesky::with_jitter(|| gram.clone())?, kernel.gram(x, &centres)?);
        root.whiten_rows(&mut features);
        Ok(Self { centres, root, features })
    }
}
