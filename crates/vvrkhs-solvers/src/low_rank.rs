//! Regularization networks on a fixed set of features. They need only sums over the rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::internal::{PreparedFeatures, cell_rows, check, parallel};
use vvrkhs_kernels::{Context, Error, FeatureMap, Frequencies, Kernel, LowRank, Matrix, Result};

use crate::exact::Rotation;
use crate::exact::conjugate::{self, Convergence, column_dots};
use crate::internal::TargetMap;
use crate::internal::source::{Pass, Source, Summary, sum_blocks};
use crate::{Data, Route};

/// At most `rank` features for a low-rank route. Nyström centres are chosen among `candidates`.
pub fn feature_map(
    route: Route,
    kernel: &Kernel,
    candidates: &Matrix,
    rank: usize,
    seed: u64,
    context: &Context<'_>,
) -> Result<FeatureMap> {
    let fourier =
        |frequencies| FeatureMap::fourier(kernel, candidates.cols(), rank, frequencies, seed);
    match route {
        Route::Fourier => fourier(Frequencies::Random),
        Route::FourierSobol => fourier(Frequencies::Sobol),
        _ => {
            let factor = LowRank::new()
                .max_rank(rank)
                .tolerance(1e-11)
                .seed(seed)
                .factor_with(kernel, candidates, None, context)?;
            FeatureMap::sections(kernel, candidates.select_rows(factor.pivots()))
        }
    }
}

/// Features in coordinates where the RKHS norm is the Euclidean norm of the coefficients.
#[doc(hidden)]
pub struct Whitened {
    pub raw: PreparedFeatures,
    root: Option<Cholesky>,
}

#[doc(hidden)]
impl Whitened {
    pub fn new(map: &FeatureMap) -> Result<Self> {
        let raw = map.prepare()?;
        let root = map
            .centres()
            .map(|centres| Cholesky::with_jitter(|| raw.all(centres.view())))
            .transpose()?;
        Ok(Self { raw, root })
    }

    /// Takes the root of the centres' Gram matrix where it is already known.
    pub fn with_root(map: &FeatureMap, root: Cholesky) -> Result<Self> {
        Ok(Self { raw: map.prepare()?, root: Some(root) })
    }

    /// Turns rows of raw features, the first columns of `rows`, into whitened ones.
    pub fn whiten(&self, rows: &mut Matrix) {
        self.root.iter().for_each(|root| {
            root.solve_lower(rows.mat_mut().transpose_mut().subrows_mut(0, root.size()))
        });
    }

    /// The coefficients of the raw features that give the same function.
    pub fn raw_coefficients(&self, mut coefficients: Matrix) -> Matrix {
        self.root
            .iter()
            .for_each(|root| root.solve_upper(coefficients.mat_mut().subrows_mut(0, root.size())));
        coefficients
    }

    /// A gradient in the raw coefficients as one in the whitened.
    pub fn whitened_gradient(&self, mut gradient: Matrix) -> Matrix {
        self.root
            .iter()
            .for_each(|root| root.solve_lower(gradient.mat_mut().subrows_mut(0, root.size())));
        gradient
    }
}

/// How rows become a linear regression, whose unknowns are the features' coefficients and then the
/// intercepts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Regression {
    pub(crate) map: FeatureMap,
    /// With a rotation, all tasks share scalar features. Without, each cell is a row.
    pub(crate) rotation: Option<Rotation>,
    pub(crate) noise: Vec<f64>,
    pub(crate) centre: Vec<f64>,
    pub(crate) intercept: bool,
    /// Applied to each target first, with the range it is then clipped to.
    pub(crate) target: Option<(TargetMap, [f64; 2])>,
}

/// A block of rows of that regression.
struct Rows {
    inputs: Matrix,
    intercepts: Matrix,
    targets: Matrix,
    weights: Vec<f64>,
}

/// AᵀWA (upper triangle), AᵀWy and yᵀWy for the whitened design A. Sums of disjoint rows add.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Sums(pub(crate) [Matrix; 3]);

pub(crate) struct Fit {
    /// In whitened coordinates, one column for each of [`Regression::gains`].
    pub(crate) unknowns: Matrix,
    /// The weighted squares plus the penalty.
    pub(crate) penalised_squares: f64,
    pub(crate) jitter: f64,
    pub(crate) convergence: Convergence,
}

impl Regression {
    pub(crate) fn gains(&self) -> Vec<f64> {
        self.rotation.as_ref().map_or(vec![1.0], |rotation| rotation.gains.clone())
    }

    pub(crate) fn intercepts(&self) -> usize {
        usize::from(self.intercept) * if self.rotation.is_some() { 1 } else { self.noise.len() }
    }

    /// Checks a stored regression and its sums against each other.
    pub(crate) fn validate(&self, sums: &Sums, tasks: usize) -> Result<()> {
        let size = self.map.prepare()?.count() + self.intercepts();
        let shapes = sums.0.each_ref().map(|sum| (sum.rows(), sum.cols()));
        let sound = shapes == [(size, size), (size, self.gains().len()), (1, 1)]
            && [self.noise.len(), self.centre.len()] == [tasks; 2]
            && self
                .rotation
                .as_ref()
                .map_or(self.map.tasks() == Some(tasks), |rotation| rotation.has_tasks(tasks));
        check::require(
            sound,
            "the shape of the stored sums",
            format!("{shapes:?}"),
            "it does not fit the model",
        )
    }

    fn rows(&self, shard: Data<'_>, range: Range<usize>) -> Result<Rows> {
        let (x, m) = (shard.x.copy_rows(range.clone()), self.noise.len());
        let (mut cells, mut values, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for i in range.clone().filter(|&i| shard.weight(i) > 0.0) {
            let before = values.len();
            for (task, y) in shard.outputs(i) {
                check::count("a task's number", task, 0, m - 1)?;
                let y =
                    self.target.map_or(y, |(map, [low, high])| map.forward(y).max(low).min(high));
                values.push(y - self.centre[task]);
                if self.rotation.is_none() || values.len() == before + 1 {
                    cells.push((i - range.start, task));
                    weights.push(
                        shard.weight(i)
                            / if self.rotation.is_none() { self.noise[task] } else { 1.0 },
                    );
                }
            }
            if self.rotation.is_some() && values.len() != cells.len() * m {
                return Err(Error::Unsupported(format!(
                    "row {i} lacks an output, and the model was built for rows with all of them"
                )));
            }
        }
        let (inputs, targets) = match &self.rotation {
            Some(rotation) => {
                let kept: Vec<usize> = cells.iter().map(|cell| cell.0).collect();
                (x.select_rows(&kept), rotation.forward(&Matrix::new(kept.len(), m, values)?))
            }
            None => (cell_rows(&x, &cells), Matrix::from_column(values)),
        };
        self.map.check_inputs(inputs.view())?;
        let intercepts =
            Matrix::from_fn(cells.len(), self.intercepts(), |i, j| f64::from(cells[i].1 == j));
        Ok(Rows { inputs, intercepts, targets, weights })
    }

    /// The rows of data that give about `cells` rows of the regression.
    fn block(&self, cells: usize) -> usize {
        if self.rotation.is_some() { cells } else { cells.div_ceil(self.noise.len()).max(16) }
    }

    pub(crate) fn sums(&self, source: Source<'_>, context: &Context<'_>) -> Result<Sums> {
        source.run(&NormalSums(self.clone()), context)?.into_sums().map(Sums)
    }

    /// The penalty on each feature's coefficient for a gain. A gain of 0 pins them to 0.
    fn penalty(alpha: f64, gain: f64) -> f64 {
        (alpha / gain).min(1e100)
    }

    /// Factors `scale` times the sums plus the penalty, once for each distinct gain.
    fn factors(&self, sums: &Sums, scale: f64, alpha: f64) -> Result<Vec<(Cholesky, Vec<usize>)>> {
        let features = sums.0[0].rows() - self.intercepts();
        let factor = |(gain, columns): (f64, Vec<usize>)| {
            let build = || {
                let mut normal = sums.0[0].mapped(|_, _, entry| scale * entry);
                linalg::add_diagonal(&mut normal, |k| {
                    if k < features { Self::penalty(alpha, gain) } else { 0.0 }
                });
                normal
            };
            Ok((Cholesky::with_jitter(build)?, columns))
        };
        self.rotation
            .as_ref()
            .map_or(vec![(1.0, vec![0])], Rotation::groups)
            .into_iter()
            .map(factor)
            .collect()
    }

    /// Solves from the sums of all the rows.
    pub(crate) fn solve(&self, sums: &Sums, alpha: f64) -> Result<Fit> {
        let factors = self.factors(sums, 1.0, alpha)?;
        let jitter = factors.iter().map(|(factor, _)| factor.jitter()).fold(0.0, f64::max);
        let [_, moments, squares] = &sums.0;
        Ok(Fit {
            jitter,
            ..Self::fit(solve_each(&factors, moments), moments, squares, Convergence::default())
        })
    }

    /// Solves by passes over the rows, preconditioned by the sums of `share` of them.
    pub(crate) fn iterate(
        &self,
        source: Source<'_>,
        (some, share): (Sums, f64),
        alpha: f64,
        tolerance: f64,
        context: &Context<'_>,
    ) -> Result<Fit> {
        let factors = self.factors(&some, 1.0 / share, alpha)?;
        drop(some);
        let (whitened, gains) = (Whitened::new(&self.map)?, self.gains());
        let pass = |unknowns: Option<Matrix>| -> Result<(Matrix, Matrix)> {
            let [product, squares] = source
                .run(&NormalProduct { regression: self.clone(), unknowns }, context)?
                .into_sums()?;
            Ok((whitened.whitened_gradient(product), squares))
        };
        let apply = |unknowns: &Matrix| {
            let penalty = |k: usize, j: usize| {
                if k < whitened.raw.count() { Self::penalty(alpha, gains[j]) } else { 0.0 }
            };
            let product = pass(Some(whitened.raw_coefficients(unknowns.clone())))?.0;
            Ok(product.mapped(|k, j, value| value + penalty(k, j) * unknowns[(k, j)]))
        };
        let (moments, squares) = pass(None)?;
        let (unknowns, convergence) =
            conjugate::solve(&moments, apply, |r| solve_each(&factors, r), tolerance, context)?;
        Ok(Self::fit(unknowns, &moments, &squares, convergence))
    }

    fn fit(unknowns: Matrix, moments: &Matrix, squares: &Matrix, convergence: Convergence) -> Fit {
        let penalised_squares =
            (squares[(0, 0)] - column_dots(&unknowns, moments).iter().sum::<f64>()).max(0.0);
        Fit { unknowns, penalised_squares, jitter: 0.0, convergence }
    }
}

fn solve_each(factors: &[(Cholesky, Vec<usize>)], rhs: &Matrix) -> Matrix {
    let mut solution = rhs.clone();
    for (factor, columns) in factors {
        let solved = factor.solve(linalg::select_columns(rhs, columns));
        for (at, &j) in columns.iter().enumerate() {
            (0..rhs.rows()).for_each(|k| solution[(k, j)] = solved[(k, at)]);
        }
    }
    solution
}

/// Asks for [`Sums`].
#[derive(Serialize, Deserialize)]
pub(crate) struct NormalSums(Regression);

impl Pass for NormalSums {
    const NAME: &'static str = "normal sums";

    fn run(&self, shard: Data<'_>, _: usize, context: &Context<'_>) -> Result<Summary> {
        let whitened = Whitened::new(&self.0.map)?;
        let (features, columns) = (whitened.raw.count(), self.0.gains().len());
        let size = features + self.0.intercepts();
        // The threads share each block, so that there is only one large sum.
        let (mut normal, mut moments) = (Matrix::zeros(size, size), Matrix::zeros(size, columns));
        let (mut squares, mut tile, mut design) = (0.0, Matrix::default(), Matrix::default());
        for range in parallel::blocks(shard.x.rows(), self.0.block(768)) {
            context.step("summing over the rows", range.start, Some(shard.x.rows()))?;
            let Rows { inputs, intercepts, mut targets, weights } = self.0.rows(shard, range)?;
            whitened.raw.tile(inputs.view(), &mut tile);
            design.reshape(tile.rows(), size);
            for (i, weight) in weights.iter().enumerate() {
                design.row_mut(i)[..features].copy_from_slice(tile.row(i));
                design.row_mut(i)[features..].copy_from_slice(intercepts.row(i));
                linalg::scale(design.row_mut(i), weight.sqrt());
                linalg::scale(targets.row_mut(i), weight.sqrt());
            }
            whitened.whiten(&mut design);
            linalg::add_inner_products(&mut normal, design.mat());
            linalg::add_product(moments.mat_mut(), 1.0, design.t(), targets.mat());
            squares += linalg::dot(targets.as_slice(), targets.as_slice());
        }
        Ok(Summary::of_sums(vec![normal, moments, Matrix::from_column(vec![squares])]))
    }
}

/// Asks for AᵀWv and vᵀWv on the raw design A, where v is A times the unknowns, or else y.
#[derive(Serialize, Deserialize)]
pub(crate) struct NormalProduct {
    regression: Regression,
    unknowns: Option<Matrix>,
}

impl Pass for NormalProduct {
    const NAME: &'static str = "normal product";

    fn run(&self, shard: Data<'_>, _: usize, context: &Context<'_>) -> Result<Summary> {
        let (raw, intercepts) = (self.regression.map.prepare()?, self.regression.intercepts());
        let shapes = [(raw.count() + intercepts, self.regression.gains().len()), (1, 1)];
        let block = self.regression.block((65_536 / raw.count().max(1)).clamp(16, 256));
        sum_blocks(
            "passing over the rows",
            shard.x.rows(),
            block,
            &shapes,
            context,
            |sums, tile, range| {
                let rows = self.regression.rows(shard, range)?;
                raw.tile(rows.inputs.view(), tile);
                let values = self.unknowns.as_ref().map_or(rows.targets, |unknowns| {
                    let (of_features, of_intercepts) = unknowns.mat().split_at_row(raw.count());
                    let mut values = product(tile.mat(), of_features);
                    linalg::add_product(
                        values.mat_mut(),
                        1.0,
                        rows.intercepts.mat(),
                        of_intercepts,
                    );
                    values
                });
                let weighted = values.mapped(|i, _, value| rows.weights[i] * value);
                let (of_features, of_intercepts) = sums[0].mat_mut().split_at_row_mut(raw.count());
                linalg::add_product(of_features, 1.0, tile.t(), weighted.mat());
                linalg::add_product(of_intercepts, 1.0, rows.intercepts.t(), weighted.mat());
                sums[1][(0, 0)] += linalg::dot(values.as_slice(), weighted.as_slice());
                Ok(())
            },
        )
    }
}
