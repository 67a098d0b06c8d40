//! Density level sets for every share of outliers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{Prepared, Warp, check, robust, stats};
use vvrkhs_kernels::{Context, Error, Kernel, KernelFamily, Matrix, MatrixView, Result};
use vvrkhs_solvers::internal::Sample;
use vvrkhs_solvers::internal::scaling::Scaling;
use vvrkhs_solvers::internal::source::Source;
use vvrkhs_solvers::shard::Shards;
use vvrkhs_solvers::{Data, setters, versioned};

use crate::engine::Target;
use crate::loss::LevelSet;
use crate::plan::{Plan, Table, falling};
use crate::settings::{Settings, scalar_anchors, shared_setters};
use crate::share::{Grid, Scores};
use crate::surface::{TaskModel, TaskReport};
use crate::tuning::{Judge, choose};

/// A one-class support vector machine for every share θ of outliers at once. Whatever is not set is
/// tuned.
///
/// It minimises Σⱼ wⱼ [(1/nθⱼ) Σᵢ max(0, t(θⱼ) − h(xᵢ)(θⱼ)) − t(θⱼ) + ½‖h(·)(θⱼ)‖²] + (λ/2)‖t‖², at
/// the cost of an [`InfiniteTask`](crate::InfiniteTask). θ is scikit-learn's `nu`.
///
/// ```
/// # use vvrkhs_itl::LevelSetEstimation;
/// let ring: Vec<[f64; 2]> = (0..200).map(f64::from).map(|t| [t.cos(), t.sin() + (7.7 * t).sin() / 9.0]).collect();
/// let model = LevelSetEstimation::new().fit(&ring)?;
/// assert_eq!(model.is_outlier(&[[0.0, 0.0], [1.0, 0.0]], 0.05)?, [true, false]);
/// # Ok::<(), vvrkhs_itl::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars-1", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct LevelSetEstimation {
    cross_calibrate: Option<bool>,
    #[serde(flatten)]
    shared: Settings,
}

impl LevelSetEstimation {
    /// Settings that tune everything.
    pub fn new() -> Self {
        Self::default()
    }

    shared_setters!();

    setters! {
        /// Whether to calibrate on out-of-fold scores, so that a share θ of new rows is flagged at θ.
        /// It is on unless the fit is plain. Turn it off to find the outliers among the training rows.
        cross_calibrate: bool,
    }

    /// Whether the settings need inputs that are all amounts, with no categories or gaps.
    #[doc(hidden)]
    pub fn needs_numbers(&self) -> bool {
        true
    }

    /// Fits the rows.
    pub fn fit<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<LevelSetModel> {
        self.fit_with(Data::unlabelled(x), &Context::new())
    }

    /// Fits data with weights or groups, within a context. Targets are ignored.
    pub fn fit_with(&self, data: Data<'_>, context: &Context<'_>) -> Result<LevelSetModel> {
        context.run(|| self.fit_source(Source::Local(without_targets(data)), context))
    }

    /// Fits rows that live elsewhere. The result is that of [`fit_with`](Self::fit_with) on them all.
    pub fn fit_sharded(&self, shards: &dyn Shards, context: &Context<'_>) -> Result<LevelSetModel> {
        context.run(|| self.fit_source(Source::Remote(shards), context))
    }

    fn fit_source(&self, source: Source<'_>, context: &Context<'_>) -> Result<LevelSetModel> {
        let settings = &self.shared;
        let Settings {
            lambdas: None,
            bias_lambda: None,
            crossing_penalty: None,
            hard_non_crossing: None,
            regulariser: None,
            ..
        } = settings
        else {
            return Err(Error::Unsupported("level sets take no lambdas, bias_lambda, crossing_penalty, hard_non_crossing or regulariser".into()));
        };
        let table = Table::read(source, settings, false, context)?;
        let anchors = settings.anchors_on(40, 0.0, 1.0)?;
        let points = scalar_anchors(&anchors, "θ must be above 0 and at most 1", |theta| {
            theta > 0.0 && theta <= 1.0
        })?;
        let some = table.sample.subset(1000, settings.seed());
        let (kernel, tuned) = input_kernel(settings, &table.sample, &some)?;
        let (size, scale) = kernel_mean(&kernel, &some)?;
        // The solution changes fastest near θ = 0, so the default kernel stretches that end.
        let stretched =
            Kernel::gaussian(0.8)?.warped(vec![Warp::Asinh { origin: 0.0, scale: 0.05 }])?;
        let theta_kernel = settings.fixed_theta_kernel()?.unwrap_or(stretched);
        let plan = Plan {
            settings,
            loss: &LevelSet,
            anchors,
            kernels: vec![kernel],
            theta_kernels: vec![theta_kernel.clone()],
            bias_kernel: theta_kernel,
            alphas: vec![1e-6 / size * table.totals.weight],
            bias_alpha: 0.0,
            target: Target::AS_GIVEN,
            scale,
            smoothing: 0.02,
            rank: 600,
            tuned: Vec::from_iter(tuned.then_some("length_scale")),
        };
        let scorer = Scorer::new(
            Grid::new(points, settings.has_finite_measure(), [0.0, 1.0]),
            &table.sample,
            settings,
        );
        let calibrate = self.cross_calibrate.unwrap_or(!settings.is_plain());
        let thetas = Matrix::from_column(scorer.grid.points.clone());
        let judge =
            Judge { grid: &thetas, loss: &|_, _| 0.0, folds: 10, rows: 10_000, always: calibrate };
        let (choice, validated) = choose(&plan, &table, &judge, context)?;
        let mut surface = plan.fit(&table, choice, context)?;

        let out_of_fold = validated.map(|found| {
            let rows = table.sample.select(&found.rows);
            let score = |i: usize| {
                scorer.score(rows.x.row(i), found.values.row(i), &found.offsets[found.fold_of[i]])
            };
            let scores =
                Scores::new(&(0..rows.rows()).map(score).collect::<Vec<_>>(), &rows.weights);
            let gap = scores
                .values
                .iter()
                .zip(&scores.shares)
                .map(|(theta, share)| (theta - share).abs())
                .fold(0.0, f64::max);
            surface.report.held_out = Some(found.held_out("flagged_share_gap", gap));
            scores
        });
        let model =
            LevelSetModel(Arc::new(Stored { raw: surface.into(), scorer, calibration: None }));
        match out_of_fold {
            _ if !calibrate => Ok(model),
            Some(scores) => Ok(model.with_calibration(scores)),
            None => model.calibrate(some.data()),
        }
    }
}

fn without_targets(mut data: Data<'_>) -> Data<'_> {
    data.y = None;
    data
}

/// k_X, and whether its scale was tuned: at least twice that of the best kernel density estimate.
fn input_kernel(settings: &Settings, sample: &Sample, some: &Sample) -> Result<(Kernel, bool)> {
    // If no column varies, none may be ignored, or nothing would ever be an outlier.
    let scaling = Scaling::new(
        &sample.x,
        &sample.weights,
        settings.is_plain() || sample.x.iter_rows().all(|row| row == sample.x.row(0)),
    );
    let family = settings.family().unwrap_or(KernelFamily::Gaussian);
    if let Some(kernel) =
        scaling.fixed(settings.kernel.as_ref(), settings.length_scale.as_ref(), family)?
    {
        return Ok((kernel, false));
    }
    let points = scaling.apply(&some.x);
    // A column of two values has no density, and would reward ever narrower kernels.
    let is_continuous =
        |&c: &usize| stats::Sorted::new(&points.column(c), &some.weights).values.len() > 2;
    let d = (0..points.cols()).filter(is_continuous).count() as f64;
    let apart =
        |i: usize, j: usize| some.groups.as_ref().map_or(i != j, |groups| groups[i] != groups[j]);
    let squares = Prepared::squared_distances(&points).gram(points.view());
    let cost = |&width: &f64| {
        let log_density = |(i, row): (usize, &[f64])| {
            let others = || {
                row.iter()
                    .zip(&some.weights)
                    .enumerate()
                    .filter(|&(j, _)| apart(i, j))
                    .map(|(_, pair)| pair)
            };
            let nearest = others().map(|(&square, _)| square).fold(1e6, f64::min);
            let exponent = |square: f64| (nearest - square) / (2.0 * width * width);
            let sum: f64 = others()
                .filter(|&(&square, _)| exponent(square) > -12.0)
                .map(|(&square, weight)| weight * exponent(square).exp())
                .sum();
            sum.max(1e-300).ln() - nearest / (2.0 * width * width) - d * width.ln()
        };
        -stats::mean(
            &squares.iter_rows().enumerate().map(log_density).collect::<Vec<_>>(),
            &some.weights,
        )
    };
    let widths = falling(1.2, 1.3, 14);
    let width = if some.rows() < 3 {
        1.0
    } else {
        widths[stats::least(&widths.iter().map(cost).collect::<Vec<_>>())]
    };
    // Under a narrow kernel each row lifts itself into the set, and more so in many dimensions.
    Ok((scaling.kernel(family, |_| width * (3.5 + d / 2.0).sqrt())?, true))
}

/// The size of the kernel mean at the rows, and its spread, which is the scale of h − t.
fn kernel_mean(kernel: &Kernel, sample: &Sample) -> Result<(f64, f64)> {
    let means: Vec<f64> = kernel
        .gram(&sample.x, &sample.x)?
        .iter_rows()
        .map(|row| stats::mean(row, &sample.weights))
        .collect();
    let (centre, deviation) = stats::moments(&means, &sample.weights);
    let size = Some(centre.hypot(deviation)).filter(|&size| size > 1e-100).unwrap_or(1.0);
    Ok((size, deviation.max(0.01 * size)))
}

/// Turns h − t on a grid into a row's uncalibrated level.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Scorer {
    grid: Grid,
    /// The least threshold, as a share of the largest. Smoothing could otherwise push one to 0, and
    /// make every distant row an inlier.
    floor: Option<f64>,
    /// Some training rows and each column's spread, to rank rows that the kernel no longer reaches.
    landmarks: Matrix,
    spreads: Vec<f64>,
}

impl Scorer {
    fn new(grid: Grid, sample: &Sample, settings: &Settings) -> Self {
        let spread = |c: usize| robust::input_moments(&sample.x.column(c), &sample.weights).1;
        let spreads = (0..sample.x.cols()).map(spread).collect();
        Self {
            grid,
            floor: (!settings.is_plain()).then_some(1e-3),
            landmarks: sample.subset(256, settings.seed()).x,
            spreads,
        }
    }

    /// `offsets` is −t.
    fn score(&self, x: &[f64], margins: &[f64], offsets: &[f64]) -> f64 {
        const REACH: f64 = 0.05;
        let least = self.floor.map_or(f64::MIN, |floor| {
            floor * offsets.iter().fold(0.0, |most: f64, offset| most.max(-offset))
        });
        let floored: Vec<f64> = margins
            .iter()
            .zip(offsets)
            .map(|(margin, offset)| margin - (least + offset).max(0.0))
            .collect();
        let thresholds = offsets.iter().map(|offset| offset.abs()).sum::<f64>().max(1e-300);
        let height =
            margins.iter().zip(offsets).map(|(margin, offset)| margin - offset).sum::<f64>()
                / thresholds;
        let closeness =
            if height > REACH { height.min(1e6) } else { REACH / (1.0 + self.distance(x)) };
        self.grid.share(&floored, closeness / (1.0 + closeness))
    }

    fn distance(&self, x: &[f64]) -> f64 {
        let alike = self.spreads.iter().all(|&spread| spread == 0.0);
        let term = |c: usize, z: &[f64]| match self.spreads[c] {
            0.0 => f64::from(alike) * (x[c] - z[c]).abs(),
            spread => (x[c] - z[c]).abs() / spread,
        };
        self.landmarks
            .iter_rows()
            .map(|z| (0..x.len()).map(|c| term(c, z)).sum())
            .fold(f64::MAX, f64::min)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Stored {
    raw: TaskModel,
    scorer: Scorer,
    calibration: Option<Scores>,
}

impl Stored {
    fn validate(&self) -> Result<()> {
        for columns in [self.scorer.landmarks.cols(), self.scorer.spreads.len()] {
            check::size(
                "the landmarks' number of columns",
                columns,
                self.raw.columns(),
                "the model's",
            )?;
        }
        self.scorer.grid.validate()?;
        self.calibration.iter().try_for_each(Scores::validate)
    }
}

/// A fitted [`LevelSetEstimation`]. It is cheap to clone, and serialises.
#[derive(Debug, Clone)]
pub struct LevelSetModel(Arc<Stored>);

versioned!(LevelSetModel, Stored);

impl LevelSetModel {
    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        let scorer = &self.0.scorer;
        scorer.grid.scores(&self.0.raw.0, x, |i, margins, offsets| {
            scorer.score(x.copy_rows(i..i + 1).as_slice(), margins, offsets)
        })
    }

    /// For each row, the θ above which it is an outlier. It rises with the density, and keeps falling
    /// with the distance far from the data.
    pub fn level<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>> {
        let scores = self.scores(x.into())?;
        let Some(Scores { values, shares }) = &self.0.calibration else { return Ok(scores) };
        // The line goes on to (0, 0) and (1, 1), so that rows beyond every known score stay ranked.
        let top = 1.0 - 0.5 / shares.len().max(1000) as f64;
        let (knots, levels) =
            ([&[0.0], &values[..], &[1.0]].concat(), [&[0.0], &shares[..], &[1.0 / top]].concat());
        Ok(scores
            .into_iter()
            .map(|score| (top * stats::interpolate(&knots, &levels, score)).min(1.0))
            .collect())
    }

    /// Whether each row is an outlier at θ in (0, 1]. A row that is one at some θ is so at every
    /// larger one. A plain model that is not calibrated answers from the raw h and t.
    pub fn is_outlier<'a>(&self, x: impl Into<MatrixView<'a>>, theta: f64) -> Result<Vec<bool>> {
        Ok(self.outliers(x, &[theta])?.as_slice().iter().map(|&flag| flag == 1.0).collect())
    }

    /// As [`is_outlier`](Self::is_outlier), with a column of 1 or 0 for each θ.
    pub fn outliers<'a>(&self, x: impl Into<MatrixView<'a>>, thetas: &[f64]) -> Result<Matrix> {
        thetas.iter().try_for_each(|&theta| {
            check::require(
                theta > 0.0 && theta <= 1.0,
                "θ",
                theta,
                "it must be above 0 and at most 1",
            )
        })?;
        if self.report().plain && !self.is_calibrated() {
            return Ok(self
                .0
                .raw
                .predict(x.into(), thetas)?
                .mapped(|_, _, margin| f64::from(margin < 0.0)));
        }
        let levels = self.level(x)?;
        Ok(Matrix::from_fn(levels.len(), thetas.len(), |i, j| f64::from(levels[i] < thetas[j])))
    }

    /// The same sets, relabelled so that a share θ of these held-out rows is flagged at θ.
    pub fn calibrate(&self, data: Data<'_>) -> Result<Self> {
        let data = without_targets(data);
        data.validate(false)?;
        let sample = data.take(0..data.x.rows());
        check::count("the number of rows of positive weight", sample.rows(), 1, usize::MAX)?;
        Ok(self.with_calibration(Scores::new(&self.scores(sample.x.view())?, &sample.weights)))
    }

    fn with_calibration(&self, scores: Scores) -> Self {
        Self(Arc::new(Stored { calibration: Some(scores), ..(*self.0).clone() }))
    }

    /// Whether levels are calibrated, on out-of-fold or held-out rows.
    pub fn is_calibrated(&self) -> bool {
        self.0.calibration.is_some()
    }

    /// The lowest format that holds this model.
    #[doc(hidden)]
    pub fn format_version(&self) -> u32 {
        1
    }

    /// What was chosen, and how the fit went.
    pub fn report(&self) -> &TaskReport {
        self.0.raw.report()
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.0.raw.columns()
    }

    /// The raw h − t, with its kernels and anchors.
    pub fn raw(&self) -> &TaskModel {
        &self.0.raw
    }
}
