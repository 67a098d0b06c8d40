//! Maurer and Pontil's bound on the risk, from rows that the model never saw.

use std::fmt;

use serde::Serialize;
use vvrkhs_kernels::Result;

use crate::bennett::log_confidence;
use crate::bound::Short;
use crate::{Guarantee, check};

/// With probability 1 − δ, the expected loss is at most mean + √(2VL/n) + 7bL/(3(n−1)).
///
/// It holds for one model, however it was tuned, on independent rows that played no part in fitting
/// or choosing it. It does not hold for cross-validated losses. `Display` gives one line.
///
/// ```
/// let losses: Vec<f64> = (0..2000).map(|row| f64::from(row % 10 == 0)).collect();
/// let certificate = vvrkhs_theory::RiskCertificate::new(&losses, 1.0, 0.05)?;
/// assert!(certificate.risk.value() < 0.125);
/// # Ok::<(), vvrkhs_theory::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct RiskCertificate {
    /// The number of held-out rows, n.
    pub samples: u64,
    /// Their mean loss.
    pub mean: f64,
    /// The variance V of their losses, with divisor n − 1.
    pub variance: f64,
    /// δ.
    pub delta: f64,
    /// The bound on the expected loss. The trivial one is b.
    pub risk: Guarantee,
}

impl RiskCertificate {
    /// Certifies the loss of each held-out row, known beforehand to lie in [0, `loss_bound`].
    pub fn new(losses: &[f64], loss_bound: f64, delta: f64) -> Result<Self> {
        check::constant("loss_bound", loss_bound)?;
        let confidence = log_confidence(check::delta(delta)?);
        check::count("the number of held-out rows", losses.len(), 2, usize::MAX)?;
        let rule = format!("each must lie between 0 and the loss bound, {loss_bound}");
        check::entries("the list of losses", losses.into(), &rule, |loss| {
            (0.0..=loss_bound).contains(&loss)
        })?;

        let n = losses.len() as f64;
        let mean = losses.iter().sum::<f64>() / n;
        let variance = losses.iter().map(|loss| (loss - mean).powi(2)).sum::<f64>() / (n - 1.0);
        let spread = (2.0 * variance * confidence / n).sqrt();
        let range = 7.0 * loss_bound * confidence / (3.0 * (n - 1.0));
        let risk = Guarantee::new(mean + spread + range, loss_bound);
        Ok(Self { samples: losses.len() as u64, mean, variance, delta, risk })
    }
}

impl fmt::Display for RiskCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { samples, risk, .. } = self;
        let delta = Short(self.delta);
        write!(
            f,
            "expected loss at most {risk} with δ = {delta}, if the model never saw these {samples} rows"
        )
    }
}
