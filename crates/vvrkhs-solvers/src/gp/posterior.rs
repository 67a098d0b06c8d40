//! The function given the training rows, at new ones.

use vvrkhs_kernels::internal::mixed::{Expansion, Mapped};
use vvrkhs_kernels::internal::{Embedding, Lazy, check, dependence, linalg, parallel};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::cells::Cell;
use super::inducing::{Inducing, residual_covariance};
use super::likelihood::Marginals;
use super::partition::Partition;

/// The cells whose factors are kept, which take up to about 300 MB. Those of any others are made anew for each batch.
const MOST_CACHED: usize = 2048;
/// The most rows in a cell, which bounds what a file can make a reader allocate.
const MOST_CELL_ROWS: usize = 2048;

/// The `points` that its methods take are the same each time: the training rows, or blends of them.
#[derive(Debug, Clone)]
pub(crate) struct Posterior {
    pub(crate) kernel: Kernel,
    /// The output scale, a factor on the kernel.
    pub(crate) scale: f64,
    pub(crate) intercepts: Vec<f64>,
    pub(crate) effects: Embedding,
    /// Rules and contrasts, and each one's weights.
    pub(crate) patterns: Embedding,
    pub(crate) pattern_weights: Matrix,
    /// The prior variance of a row's random effects, and what the training rows explain of it.
    pub(crate) level_variance: f64,
    pub(crate) explained: Embedding,
    pub(crate) inducing: Vec<usize>,
    /// A root of the covariance of the constant's weight and the Nyström features'. Only correlations need it, and a
    /// process takes those from its first member.
    pub(crate) root: Option<Matrix>,
    pub(crate) partition: Partition,
    pub(crate) cells: Vec<Cell>,
    /// The variance of each point's site, over the output scale.
    pub(crate) noises: Vec<f64>,
    pub(crate) mapped: Lazy<Mapped>,
}

impl Posterior {
    fn mapped(&self, points: &Matrix) -> Result<&Mapped> {
        self.mapped.get(|| Ok(Mapped::new(&self.kernel, points)))
    }

    /// The variances are left at 0 unless they are wanted.
    pub(super) fn at(
        &self,
        points: &Matrix,
        x: &Matrix,
        wants_variances: bool,
    ) -> Result<Marginals> {
        // Large batches fill each cell's lanes, and small ones stay in the cache.
        let most = (256 * self.cells.len()).min((1 << 22) / x.cols().max(16)).max(1);
        let size = x.rows().div_ceil(parallel::threads()).clamp(most.min(256), most);
        let (batches, points) =
            (Vec::from_iter(parallel::blocks(x.rows(), size)), self.mapped(points)?);
        let found = parallel::try_map(batches.len(), |batch| {
            self.at_batch(points, &x.view().copy_rows(batches[batch].clone()), wants_variances)
        })?;
        let mut all = Marginals::zeros(x.rows(), self.intercepts.len());
        batches
            .into_iter()
            .zip(&found)
            .for_each(|(rows, found)| all.replace(&Vec::from_iter(rows), found));
        Ok(all)
    }

    fn at_batch(&self, points: &Mapped, x: &Matrix, wants_variances: bool) -> Result<Marginals> {
        let mut asked = Vec::new();
        for (row, routes) in self.partition.routes(x).into_iter().enumerate() {
            asked.extend(
                routes.into_iter().filter(|route| route.weight > 0.0).map(|route| (row, route)),
            );
        }
        asked.sort_by_key(|(_, route)| route.cell);
        let (mapped, mut explained) = (Mapped::new(&self.kernel, x), vec![0.0; x.rows()]);
        let mut means = self.effects.apply(x);
        let patterns = self.patterns.apply(x);
        means.update(|i, k, effect| {
            let terms = patterns
                .row(i)
                .iter()
                .enumerate()
                .map(|(j, value)| value * self.pattern_weights[(j, k)]);
            effect + self.intercepts[k] + terms.sum::<f64>()
        });
        for asked in asked.chunk_by(|a, b| a.1.cell == b.1.cell) {
            let rows = mapped.select(&Vec::from_iter(asked.iter().map(|&(row, _)| row)));
            let found = self.expand(asked[0].1.cell, points, &rows, wants_variances)?;
            for (k, &(row, route)) in asked.iter().enumerate() {
                let pairs = means.row_mut(row).iter_mut().zip(found.values.row(k));
                pairs.for_each(|(mean, value)| *mean += route.weight * value);
                explained[row] += route.weight * found.explained.get(k).unwrap_or(&0.0);
            }
        }
        if wants_variances {
            let (priors, of_levels) = (mapped.diagonal(), self.explained.apply(x));
            for (i, variance) in explained.iter_mut().enumerate() {
                *variance = (self.scale * (priors[i] - *variance).max(0.0) + self.level_variance
                    - of_levels[(i, 0)])
                    .max(0.0);
            }
        }
        Ok(Marginals { means, variances: explained })
    }

    fn expand(
        &self,
        index: usize,
        points: &Mapped,
        x: &Mapped,
        wants_variances: bool,
    ) -> Result<Expansion> {
        let (cell, uncached) = (&self.cells[index], Lazy::default());
        let root = if index < MOST_CACHED { &cell.root } else { &uncached };
        let root = || root.get(|| Ok(cell.variance_factor(points, &self.noises)?.inverse_root()));
        let root = wants_variances.then(root).transpose()?;
        Ok(self.sections(cell, points).expand(&cell.coefficients, root, x))
    }

    /// The points that a cell's coefficients belong to.
    pub(super) fn sections(&self, cell: &Cell, points: &Mapped) -> Mapped {
        let inducing = &self.inducing[..cell.coefficients.rows() - cell.rows.len()];
        points.select(&[inducing, &cell.rows].concat())
    }

    /// The correlations of the function at rows with these variances. Beyond the uncertainty of the global weights,
    /// they are taken to be those of what the inducing points leave of the prior.
    pub(super) fn correlations(
        &self,
        points: &Matrix,
        x: &Matrix,
        variances: &[f64],
    ) -> Result<Matrix> {
        let (inducing, x) = (
            Inducing::new(self.mapped(points)?.select(&self.inducing))?,
            Mapped::new(&self.kernel, x),
        );
        let features = inducing.features(&x);
        let with_constant = linalg::beside(&Matrix::from_column(vec![1.0; x.rows()]), &features);
        let root = self.root.as_ref().expect("a valid process's first member has one");
        let global = linalg::product(with_constant.mat(), root.mat());
        let rest =
            |(variance, row): (&f64, &[f64])| (variance - linalg::dot(row, row)).max(0.0).sqrt();
        let rests = Vec::from_iter(variances.iter().zip(global.iter_rows()).map(rest));
        let mut covariances = dependence::of_covariances(&residual_covariance(&x, &features));
        covariances.update(|a, b, correlation| correlation * rests[a] * rests[b]);
        linalg::add_product(covariances.mat_mut(), 1.0, global.mat(), global.t());
        Ok(dependence::of_covariances(&covariances))
    }

    pub(super) fn validate(&self, points: &Matrix, outputs: usize) -> Result<()> {
        let same = |name, found, expected| check::size(name, found, expected, "the model's");
        let (columns, Partition { metric, centres }) = (points.cols(), &self.partition);
        self.kernel.check_inputs("the stored rows", points.view())?;
        check::positive("the output scale", self.scale)?;
        check::non_negative("the variance of the levels", self.level_variance)?;
        same("the number of intercepts", self.intercepts.len(), outputs)?;
        self.effects.validate_function("the main effects", columns, outputs)?;
        self.patterns.validate_function("the patterns", columns, self.pattern_weights.rows())?;
        same("the number of the patterns' outputs", self.pattern_weights.cols(), outputs)?;
        self.explained.validate_function("the levels' variances", columns, 1)?;
        metric.validate_function("the metric", columns, centres.cols())?;
        same(
            "the number of centres",
            centres.rows(),
            check::count("the number of cells", self.cells.len(), 1, usize::MAX)?,
        )?;
        same("the number of noise levels", self.noises.len(), points.rows())?;
        self.noises
            .iter()
            .try_for_each(|&noise| check::positive("a noise level", noise).map(drop))?;
        if let Some(root) = &self.root {
            same("the size of the weights' covariance", root.rows(), 1 + self.inducing.len())?;
            check::count("the rank of the weights' covariance", root.cols(), 1, usize::MAX)?;
        }
        for Cell { rows, coefficients, nearest, .. } in &self.cells {
            check::count("the number of a cell's rows", rows.len(), 1, MOST_CELL_ROWS)?;
            check::count("the number of a cell's nearest rows", *nearest, 1, rows.len())?;
            check::count(
                "the number of a cell's coefficients",
                coefficients.rows(),
                rows.len(),
                self.inducing.len() + rows.len(),
            )?;
            same("the number of outputs", coefficients.cols(), outputs)?;
        }
        let last = self.cells.iter().flat_map(|cell| &cell.rows).chain(&self.inducing).max();
        check::count(
            "the number of stored rows",
            points.rows(),
            last.map_or(0, |last| last.saturating_add(1)),
            usize::MAX,
        )
        .map(drop)
    }
}
