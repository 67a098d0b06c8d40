//! The family and its few parameters, by the likelihood of the training rows, each without itself.

use vvrkhs_kernels::Result;
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{linalg, parallel, stats};
use vvrkhs_solvers::internal::{Balance, Estimates, Evaluation, Regressor, TrainingSet, minimise};

use super::model::{Events, Family, Moments, Totals};
use crate::defaults::totals::{EVALUATIONS, HETEROGENEITY_START, PRIOR, ROWS, SMALL_COUNTS};
use crate::report::TaskReport;

struct Problem {
    rows: Vec<Moments>,
    y: Vec<f64>,
    counts: Vec<f64>,
    /// The geometric means of the dispersions and of the rates.
    typical: [f64; 2],
}

impl Totals {
    /// `held_out` has the process's held-out predictions.
    pub(crate) fn fit(
        rows: &TrainingSet<'_>,
        (process, balance): (&dyn Regressor, Balance),
        held_out: &Estimates,
        seed: u64,
    ) -> Result<Self> {
        let chosen = Random::new(seed).subset(rows.sample.rows(), ROWS);
        let (sample, estimates) =
            (rows.sample.select(&chosen).into_totals(), held_out.select(chosen.into_iter()));
        let moments = Moments::of_rows((process, &balance), &sample.x, [&estimates; 2])?;
        let counts =
            Vec::from_iter(sample.distribution_weights().iter().map(|weight| weight / rows.unit));
        let all = rows.sample.y.as_slice();
        let family = if all.iter().all(|&y| y >= 0.0) && all.iter().any(|&y| y > 0.0) {
            Problem::new(moments, sample.y.into_vec(), counts).best()?
        } else {
            Family::Normal
        };
        let name = match family {
            Family::Normal => "normal",
            Family::Counts(_) => "negative binomial",
            Family::Amounts { is_heavy: false, .. } => "0 or gamma",
            Family::Amounts { is_heavy: true, .. } => "0 or log-normal",
        };
        let mut report = TaskReport::closed_form(format!("none: a total is {name}"), rows);
        report.set_mean_stage(process);
        Ok(Self { balance, family, report })
    }
}

impl Problem {
    fn new(rows: Vec<Moments>, y: Vec<f64>, counts: Vec<f64>) -> Self {
        let typical = |of: fn(&Moments) -> f64| {
            stats::mean(&Vec::from_iter(rows.iter().map(|row| of(row).max(1e-300).ln())), &counts)
                .exp()
        };
        Self { typical: [typical(|row| row.dispersion), typical(|row| row.rate)], rows, y, counts }
    }

    /// A whole number's density stands for its probability, so all families' likelihoods compare. But the density of
    /// small whole numbers could grow without limit, so those are counts.
    fn best(&self) -> Result<Family> {
        let is_whole = self.y.iter().all(|y| y.fract() == 0.0);
        let is_small = {
            let positive = || self.y.iter().filter(|&&y| y > 0.0);
            positive().filter(|&&y| y <= 2.0).count() as f64
                >= SMALL_COUNTS * positive().count() as f64
        };
        let tails = match (is_whole, is_small) {
            (true, true) => vec![None],
            (true, false) => vec![None, Some(false), Some(true)],
            (false, _) => vec![Some(false), Some(true)],
        };
        let fits = parallel::try_map(tails.len(), |k| self.fit(tails[k]))?;
        Ok(fits[stats::least(&Vec::from_iter(fits.iter().map(|fit| fit.1)))].0)
    }

    /// Of counts, or of amounts whose tail is heavy or not.
    fn family(&self, is_heavy: Option<bool>, point: &[f64]) -> Family {
        let (share, factor) = (
            |k: usize| 1.0 / (1.0 + (-point[k]).exp()),
            |k: usize| point[k].clamp(-25.0, 25.0).exp(),
        );
        let events = Events {
            scale: self.typical[0] / 2.0 * factor(0),
            typical: self.typical,
            powers: [share(1), share(2)],
            heterogeneity: HETEROGENEITY_START * factor(3),
        };
        is_heavy.map_or(Family::Counts(events), |is_heavy| Family::Amounts {
            events,
            size_variance: factor(4),
            is_heavy,
        })
    }

    /// With its cost.
    fn fit(&self, is_heavy: Option<bool>) -> Result<(Family, f64)> {
        let total: f64 = self.counts.iter().sum();
        let cost = |point: &[f64]| {
            let family = self.family(is_heavy, point);
            // Past 30, a cost grows as its logarithm, so that no one row decides.
            let of_row = |(&row, &y): (&Moments, &f64)| {
                let cost = (-family.at(row).log_likelihood(y)).min(1e300)
                    - if y > 0.0 { y.ln() } else { 0.0 };
                if cost < 30.0 { cost.max(-30.0) } else { 30.0 * (1.0 + (cost / 30.0).ln()) }
            };
            let costs = Vec::from_iter(self.rows.iter().zip(&self.y).map(of_row));
            (linalg::dot(&costs, &self.counts) + linalg::dot(point, point) / PRIOR.powi(2) / 2.0)
                / total
        };
        let objective = |point: &[f64]| {
            let value = cost(point);
            let slope = |k: usize| {
                let mut moved = point.to_vec();
                moved[k] += 1e-5;
                (cost(&moved) - value) / 1e-5
            };
            let gradient = Vec::from_iter((0..point.len()).map(slope));
            let done = linalg::dot(&gradient, &gradient) < 0.1 / total / total;
            Ok(Evaluation { value, gradient, done, detail: () })
        };
        let found =
            minimise(vec![0.0; 4 + usize::from(is_heavy.is_some())], EVALUATIONS, objective)?;
        Ok((self.family(is_heavy, &found.point), found.at.value))
    }
}
