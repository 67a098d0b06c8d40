//! From a process's prediction of a row's rate to the distribution of its total.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::check;
use vvrkhs_kernels::{Matrix, Result};
use vvrkhs_solvers::internal::{Balance, Estimates, Regressor, exposure_at};

use super::distribution::{Size, Total};
use crate::report::TaskReport;

/// Files hold these fields as they are.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub(super) balance: Balance,
    pub(super) family: Family,
    pub(crate) report: TaskReport,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Family {
    /// For a target that may be negative.
    Normal,
    /// The scale is the variance over the mean, less Poisson's 1.
    Counts(Events),
    /// The sum of a count of events, each of the scale's size on average.
    Amounts { events: Events, size_variance: f64, is_heavy: bool },
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Events {
    /// A row's scale is `scale` times its dispersion and its rate, each over the `typical` one, to these `powers`.
    pub(super) scale: f64,
    pub(super) typical: [f64; 2],
    pub(super) powers: [f64; 2],
    /// The relative variance of a row's own rate about the predicted one, which no exposure averages out.
    pub(super) heterogeneity: f64,
}

/// The process's prediction of a row's total.
#[derive(Debug, Clone, Copy)]
pub(super) struct Moments {
    pub(super) rate: f64,
    pub(super) mean: f64,
    pub(super) deviation: f64,
    /// The variance of the noise over the mean.
    pub(super) dispersion: f64,
    /// The relative variance that comes from knowing less of the row than of most.
    pub(super) novelty: f64,
}

impl Moments {
    /// The spreads are those of `held`, in which no constrained column varies.
    pub(super) fn of_rows(
        (process, balance): (&dyn Regressor, &Balance),
        x: &Matrix,
        [estimates, held]: [&Estimates; 2],
    ) -> Result<Vec<Self>> {
        let (rates, deviations) =
            (balance.apply(x, process.means_of(estimates)), process.deviations_of(held));
        let (column, unit) = (process.exposure().unwrap_or_default(), process.target().unit);
        let of_row = |i: usize| {
            let (exposure, ratio) =
                (exposure_at(x.view(), (i, column))?, (1.0 + held.means[i]).max(1e-9));
            Ok(Self {
                rate: rates[i],
                mean: exposure * rates[i],
                deviation: exposure * deviations[i],
                dispersion: exposure * unit * held.noises[i] / ratio,
                novelty: (held.novelties[i] * (held.spreads[i] / ratio).powi(2)).min(1e3),
            })
        };
        (0..x.rows()).map(of_row).collect()
    }
}

impl Events {
    fn scale(self, row: Moments) -> f64 {
        let ([dispersion, rate], [first, second]) = (self.typical, self.powers);
        self.scale
            * (first * (row.dispersion / dispersion).ln() + second * (row.rate / rate).ln()).exp()
    }
}

impl Family {
    pub(super) fn at(self, row: Moments) -> Total {
        let Moments { mean, deviation, novelty, .. } = row;
        match self {
            Self::Normal => Total::Normal { mean, deviation },
            _ if mean < f64::MIN_POSITIVE => Total::NOTHING,
            // The overdispersion is at least a thousandth, which keeps the likelihood numerically stable.
            Self::Counts(events) => Total::Count {
                mean,
                odds: 1e-3 + events.scale(row) + (events.heterogeneity + novelty) * mean,
            },
            Self::Amounts { events, size_variance, is_heavy } => {
                let (count, mixing) =
                    ((mean / events.scale(row)).max(1e-12), events.heterogeneity + novelty);
                let log_zero = -(mixing * count).ln_1p() / mixing;
                let some = -log_zero.exp_m1();
                let variance =
                    (some * (mixing + (1.0 + size_variance) / count) - log_zero.exp()).max(1e-8);
                Total::Amount {
                    zero: log_zero.exp(),
                    size: Size { mean: mean / some, variance, is_heavy },
                }
            }
        }
    }
}

impl Totals {
    /// From the process's estimates at these rows, and at the same with any constrained columns held still.
    pub(crate) fn at(
        &self,
        process: &dyn Regressor,
        x: &Matrix,
        estimates: [&Estimates; 2],
    ) -> Result<Vec<Total>> {
        let rows = Moments::of_rows((process, &self.balance), x, estimates)?;
        Ok(rows.into_iter().map(|row| self.family.at(row)).collect())
    }

    pub(crate) fn validate(&self, process: Option<&dyn Regressor>) -> Result<()> {
        let columns = process.filter(|own| own.exposure().is_some()).map_or(0, Regressor::columns);
        check::require(columns > 0, "the process", "missing", "totals need one with an exposure")?;
        self.balance.validate(columns)?;
        let (Events { scale, typical, powers, heterogeneity }, size_variance) = match self.family {
            Family::Normal => return Ok(()),
            Family::Counts(events) => (events, 1.0),
            Family::Amounts { events, size_variance, .. } => (events, size_variance),
        };
        [scale, typical[0], typical[1], heterogeneity, size_variance]
            .into_iter()
            .try_for_each(|value| check::positive("a parameter of the totals", value).map(drop))?;
        powers
            .into_iter()
            .try_for_each(|power| check::within("a power of the scale", power, 0.0, 1.0).map(drop))
    }
}
