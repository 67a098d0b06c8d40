//! A network on blends in place of its rows.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::linalg;
use vvrkhs_kernels::{Context, Error, FeatureMap, LowRank, Result};

use super::model::{Function, NetworkModel, Support};
use crate::blends::{Blender, Nystrom};
use crate::defaults::blends::PENALTY_SHARE;
use crate::defaults::ridge::RANK;
use crate::rows::TrainingSet;

impl NetworkModel {
    /// Its means at its support points, regressed on the kernel's sections at blends of those.
    pub(crate) fn on_blends(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<Self> {
        let (Some((kernel, coupling)), Some(x), Some(blender)) =
            (self.network.kernel.as_separable(), self.support_points(), Blender::new(rows))
        else {
            return Err(Error::Unsupported("only a separable kernel's rows can be blended".into()));
        };
        let settings = LowRank::new().max_rank(RANK).tolerance(1e-11);
        let nystrom = Nystrom::new((&settings, kernel), (x, None), Some(&blender), context)?;
        let points = blender.of_rows(x, &nystrom.features, &Vec::from_iter(0..x.rows()))?;

        let Nystrom { centres, root, features } = nystrom;
        let means = self.means(x.view())?.mapped(|_, task, mean| mean - self.intercept[task]);
        let of_tasks = coupling.matrix();
        let trace: f64 = (0..of_tasks.rows()).map(|task| of_tasks[(task, task)]).sum();
        let mut normal = linalg::inner_products(features.mat());
        linalg::add_diagonal(&mut normal, |_| {
            PENALTY_SHARE * self.alpha / self.unit_weight() / trace
        });
        let mut coefficients = Cholesky::with_jitter(|| normal.clone())?
            .solve(linalg::product(features.t(), means.mat()));
        root.solve_upper(coefficients.mat_mut());
        Ok(Self {
            network: self.network.clone(),
            function: Function::Features {
                map: FeatureMap::sections(kernel, centres)?,
                coefficients,
            },
            intercept: self.intercept.clone(),
            support: Support { points: Some(points), ..self.support.clone() },
            updatable: None,
            caches: Default::default(),
            ..*self
        })
    }
}
