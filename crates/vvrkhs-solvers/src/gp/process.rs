//! A mean and a spread for every input.

use vvrkhs_kernels::internal::{check, dependence};
use vvrkhs_kernels::{Kernel, Matrix, MatrixView, Result};

use super::calibrate::Spreads;
use super::estimates::{Estimates, Prediction};
use super::gaps::Gaps;
use super::kernel::Noise;
use super::likelihood::Response;
use super::monotone::Shape;
use super::posterior::Posterior;
use super::regressor::Regressor;
use super::series::{Drift, Sizes, Timetable};
use super::smearing::Smearing;
use crate::rows::TargetMap;

/// The mean of a few Gaussian processes, on a mapped target or on the latent function behind classes.
#[derive(Debug, Clone)]
pub struct Process {
    pub(crate) response: Response,
    /// The training inputs or blends of them, with any constrained columns held still.
    pub(crate) points: Matrix,
    /// If they are blends: the share of its loss that the process would save by keeping the rows.
    pub(crate) gain_from_rows: Option<f64>,
    /// Each has learned its kernel without another fold. Answers are on the scale of the first one's target.
    pub(crate) members: Vec<Member>,
    /// The first one's whole prior.
    pub(crate) kernel: Kernel,
    pub(crate) spreads: Spreads,
    pub(crate) smearing: Smearing,
    pub(crate) gaps: Gaps,
    /// Of series of amounts. The members then describe them on one scale.
    pub(crate) sizes: Option<Sizes>,
}

/// Of the variance of a new observation, in the units of the first member's function.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub(super) table: f64,
    pub(super) drift: f64,
    pub(super) noise: f64,
}

#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub(crate) posterior: Posterior,
    pub(crate) noise: Noise,
    pub(crate) target: TargetMap,
    /// It is added to the posterior, which then sees its columns held still.
    pub(crate) shape: Option<Shape>,
    /// If the function is the logarithm of a mean: the value past which that mean goes on as a line.
    pub(crate) log_link: Option<f64>,
    /// With a time column. It is added too, and has each series' noise.
    pub(crate) drift: Option<Drift>,
}

impl Member {
    pub(super) fn held(&self, x: Matrix) -> Matrix {
        self.shape.iter().fold(x, |x, shape| shape.held(&x))
    }

    /// The variances of the noise, at rows whose constrained columns are held.
    pub(super) fn noises(&self, held: &Matrix) -> Vec<f64> {
        let mut noises = self.noise.at(held);
        self.drift
            .iter()
            .for_each(|drift| drift.scale_noises(held, &mut noises, self.noise.typical));
        noises
    }

    /// On the scale of another `target`.
    pub(super) fn at(
        &self,
        points: &Matrix,
        x: &Matrix,
        target: TargetMap,
        wants_variances: bool,
    ) -> Result<Prediction> {
        let held = self.held(x.clone());
        let mut function = self.posterior.at(points, &held, wants_variances)?;
        self.drift.iter().for_each(|drift| function.add(1.0, &drift.at(x)));
        let mut prediction = Prediction { function, noises: self.noises(&held) };
        if let Some(shape) = &self.shape {
            let offsets = shape.at(x)?;
            prediction.function.means.update(|i, _, mean| mean + offsets[i]);
        }
        Ok(self.converted(prediction, target))
    }

    /// From its own target's scale to another, by the delta method. A monotone member's variances must not depend on
    /// its mean, so they are converted as at the centre.
    pub(super) fn converted(&self, mut prediction: Prediction, target: TargetMap) -> Prediction {
        if let Some(ceiling) = self.log_link {
            prediction.exponentiate(ceiling);
        }
        if target == self.target {
            return prediction;
        }
        let (inverse, Prediction { function, noises }) = (self.target.inverse(), &mut prediction);
        for (i, (variance, noise)) in function.variances.iter_mut().zip(noises).enumerate() {
            let y = inverse(if self.shape.is_some() { 0.0 } else { function.means[(i, 0)] });
            let factor = (target.slope(y) / self.target.slope(y)).powi(2);
            (*variance, *noise) = (factor * *variance, factor * *noise);
        }
        function.means.update(|_, _, mean| target.forward(inverse(mean)));
        prediction
    }
}

impl Process {
    pub(super) fn predict(&self, x: MatrixView<'_>, wants_variances: bool) -> Result<Prediction> {
        check::size("the number of columns of x", x.cols(), self.columns(), "the model's")?;
        check::input_sizes(x)?;
        self.kernel.check_inputs("x", x)?;
        let x = x.to_matrix();
        let target = if self.sizes.is_some() { TargetMap::IDENTITY } else { self.target() };
        let of_member = |member: &Member| member.at(&self.points, &x, target, wants_variances);
        let each = self.members.iter().map(of_member).collect::<Result<Vec<_>>>()?;
        let mut prediction = Prediction::average(&Vec::from_iter(&each));
        self.sizes.iter().for_each(|sizes| sizes.restore(&x, &mut prediction));
        check::computed("the prediction", prediction.function.means.as_slice())?;
        check::computed("the prediction", &prediction.function.variances)?;
        Ok(prediction)
    }

    /// For each row.
    pub(super) fn variance_parts(&self, x: &Matrix) -> Result<Vec<Parts>> {
        let (first, held) = (&self.members[0], self.members[0].held(x.clone()));
        let mut function = first.posterior.at(&self.points, &held, true)?;
        let tables = function.variances.clone();
        first.drift.iter().for_each(|drift| function.add(1.0, &drift.at(x)));
        let totals = function.variances.clone();
        // Under a log link, the noise has another scale than the function.
        let linked =
            first.converted(Prediction { function, noises: first.noises(&held) }, first.target);
        let of_row = |i: usize| {
            let total = totals[i].max(1e-30);
            let ratio = self.spreads.noise * linked.noises[i] / self.spreads.function;
            let noise = ratio * total / linked.function.variances[i].max(1e-30);
            Parts { table: tables[i], drift: total - tables[i], noise: noise.max(1e-30) }
        };
        Ok((0..x.rows()).map(of_row).collect())
    }

    /// Without the drift, at rows whose variances have these parts.
    pub(super) fn function_correlations(&self, x: &Matrix, parts: &[Parts]) -> Result<Matrix> {
        let (first, variances) =
            (&self.members[0], Vec::from_iter(parts.iter().map(|parts| parts.table)));
        first.posterior.correlations(&self.points, &first.held(x.clone()), &variances)
    }

    pub(crate) fn outputs(&self) -> usize {
        self.members[0].posterior.intercepts.len()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Self { response, points, members, kernel, spreads, smearing, gaps, sizes, .. } = self;
        check::count("the number of members", members.len(), 1, usize::MAX)?;
        let rank = members[0].posterior.root.as_ref().map_or(0, Matrix::cols);
        check::count("the rank of the first member's covariance", rank, 1, usize::MAX)?;
        kernel.check_inputs("the stored rows", points.view())?;
        let outputs = if let Response::Indicators(classes) = *response { classes } else { 1 };
        for Member { posterior, noise, target, shape, log_link, drift } in members {
            log_link
                .map(|ceiling| check::within("the greatest log rate", ceiling, 0.0, 100.0))
                .transpose()?;
            posterior
                .validate(points, check::count("the number of outputs", outputs, 1, usize::MAX)?)?;
            noise.validate(points.cols())?;
            target.validate()?;
            drift.iter().try_for_each(|drift| drift.validate(points.cols(), outputs))?;
            shape.iter().try_for_each(|shape| shape.validate(points.cols()))?;
        }
        gaps.validate(points.cols())?;
        sizes.iter().try_for_each(|sizes| sizes.validate(points.cols()))?;
        spreads.validate()?;
        smearing.validate()
    }
}

impl Regressor for Process {
    fn at(&self, x: MatrixView<'_>) -> Result<Estimates> {
        let at = |x: MatrixView<'_>| {
            self.gaps.mix(x, |x| {
                // No trial was of a new series, so calibration may not narrow it, and it is wholly novel.
                let drift = self.members[0].drift.as_ref();
                let (mut prediction, new) =
                    (self.predict(x, true)?, drift.map(|drift| drift.newcomers(&x.to_matrix())));
                new.iter().flatten().for_each(|&row| {
                    prediction.function.variances[row] /= self.spreads.function.min(1.0)
                });
                let mut estimates = self.spreads.apply(prediction);
                new.iter().flatten().for_each(|&row| estimates.novelties[row] = 1.0);
                Ok(estimates)
            })
        };
        let found = at(x)?;
        // A monotone model's spreads must not depend on its constrained columns.
        match &self.members[0].shape {
            Some(shape) if self.gaps.are_in(x) => {
                Ok(Estimates { means: found.means, ..at(shape.held(&x.to_matrix()).view())? })
            }
            _ => Ok(found),
        }
    }

    /// It needs no variance.
    fn means(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        let means = |x: MatrixView<'_>| {
            Ok(Matrix::from_column(self.means_of(&self.spreads.apply(self.predict(x, false)?))))
        };
        Ok(self.gaps.average(x, means)?.into_vec())
    }

    fn means_of(&self, estimates: &Estimates) -> Vec<f64> {
        self.smearing.means(self.target(), estimates)
    }

    fn deviations_of(&self, estimates: &Estimates) -> Vec<f64> {
        self.smearing.deviations(self.target(), estimates)
    }

    fn covariances(&self, x: &Matrix) -> Result<Matrix> {
        let (prediction, parts) = (self.predict(x.view(), true)?, self.variance_parts(x)?);
        let mut correlations = self.function_correlations(x, &parts)?;
        if let Some(drift) = &self.members[0].drift {
            let mut sums =
                drift.covariances(x, &Vec::from_iter(parts.iter().map(|parts| parts.drift)));
            sums.update(|a, b, sum| {
                sum + correlations[(a, b)] * (parts[a].table * parts[b].table).sqrt()
            });
            correlations = dependence::of_covariances(&sums);
        }
        let variances = self.spreads.apply(prediction).variances();
        Ok(correlations
            .mapped(|a, b, correlation| correlation * (variances[a] * variances[b]).sqrt()))
    }

    fn held(&self, x: &Matrix) -> Option<Matrix> {
        self.members[0].shape.as_ref().map(|shape| shape.held(x))
    }

    fn target(&self) -> TargetMap {
        self.sizes.as_ref().map_or(self.members[0].target, |sizes| sizes.target)
    }

    fn timetable(&self) -> Option<Timetable> {
        self.members[0].drift.as_ref().map(Drift::timetable)
    }

    fn exposure(&self) -> Option<usize> {
        self.members[0].noise.exposure.map(|exposure| exposure.column)
    }

    fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    fn noise(&self) -> f64 {
        self.members[0].noise.typical
    }

    fn columns(&self) -> usize {
        self.points.cols()
    }

    fn gain_from_rows(&self) -> Option<f64> {
        self.gain_from_rows
    }

    fn inducing_points(&self) -> Matrix {
        self.points.select_rows(&self.members[0].posterior.inducing)
    }

    fn describe(&self) -> String {
        let (count, Member { posterior, shape, log_link, drift, .. }) =
            (self.members.len(), &self.members[0]);
        let (rank, cells) = (posterior.inducing.len(), posterior.cells.len());
        let mut text = if count > 1 {
            format!("mean of {count} Gaussian processes")
        } else {
            "Gaussian process".into()
        };
        text += &format!(
            " on {rank} inducing points and {cells} cell{}",
            if cells > 1 { "s" } else { "" }
        );
        text.extend(shape.as_ref().map(|_| ", beside a monotone part"));
        text.extend(drift.as_ref().map(Drift::describe));
        text.extend(self.target().warp.map(|_| ", of the warped target"));
        text.extend(log_link.map(|_| ", of the logarithm of the mean"));
        format!("{text}, with {}", self.kernel)
    }
}
