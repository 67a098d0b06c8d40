//! How little a process knows at a row, beside what it knew of the training rows without themselves.

use vvrkhs_kernels::internal::stats::Sorted;

use super::model::Estimates;
use crate::defaults::process::{CAUTION, UNUSUAL_SHARE};
use crate::rows::Sample;
use crate::sites::LeftOut;

/// The usual range of the function's variance over the noise's.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Doubt {
    /// No row gets less. Inputs that never repeat cannot tell noise from a function that is rough between them, so a
    /// second outcome at a known input may be as far off as one beside it.
    pub(crate) least: f64,
    pub(crate) most: f64,
    /// A factor on whatever goes beyond that.
    pub(crate) caution: f64,
}

impl Doubt {
    pub(super) fn usual(variances: &[f64], noises: &[f64], sample: &Sample) -> Self {
        let ratios =
            Vec::from_iter(variances.iter().zip(noises).map(|(variance, noise)| variance / noise));
        let ratios = Sorted::new(&ratios, &sample.weights);
        // A copy of a row would have been known from its twin.
        let lowest = UNUSUAL_SHARE - sample.share_of_copies();
        Self {
            least: if lowest > 0.0 { ratios.quantile(lowest) } else { 0.0 },
            most: ratios.quantile(1.0 - UNUSUAL_SHARE),
            caution: CAUTION,
        }
    }

    /// With each variance multiplied by `inflation`.
    pub(super) fn estimates(self, function: LeftOut, noises: &[f64], inflation: f64) -> Estimates {
        let of_row = |(variance, noise): (&f64, &f64)| {
            let unusual = self.caution * (variance - self.most * noise).max(0.0);
            let total = noise + variance.min(self.most * noise).max(self.least * noise) + unusual;
            ((inflation * total).sqrt(), unusual / total)
        };
        let (spreads, novelties) = function.variances.iter().zip(noises).map(of_row).unzip();
        let noises = noises.iter().map(|noise| inflation * noise).collect();
        Estimates { centres: function.means, spreads, noises, novelties }
    }
}
