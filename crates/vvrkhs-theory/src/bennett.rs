//! Bennett's inequality for random variables in a Hilbert space.

use vvrkhs_kernels::Result;

use crate::{check, search};

/// How far the mean of independent copies of ξ can lie from Eξ, given ‖ξ‖ ≤ a and E‖ξ‖² ≤ s².
///
/// The exact form is Pinelis's, for centred terms of norm at most 2a:
/// P(‖mean − Eξ‖ ≥ ε) ≤ 2 exp(−(ns²/4a²)·h(2aε/s²)), with h(u) = (1+u) ln(1+u) − u.
///
/// ```
/// let bennett = vvrkhs_theory::Bennett::new(2.0, 1.0)?;
/// let deviation = bennett.deviation(1000, 0.05)?;
/// assert!(deviation < bennett.closed_form(1000, 0.05)?);
/// assert!((bennett.tail(1000, deviation)? - 0.05).abs() < 1e-12);
/// # Ok::<(), vvrkhs_theory::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bennett {
    norm_bound: f64,
    /// s rather than s², which would overflow first.
    root_moment: f64,
}

impl Bennett {
    /// The inequality for ‖ξ‖ ≤ `norm_bound` and E‖ξ‖² ≤ `second_moment`.
    pub fn new(norm_bound: f64, second_moment: f64) -> Result<Self> {
        let norm_bound = check::constant("norm_bound", norm_bound)?;
        let second_moment = check::constant_or_zero("second_moment", second_moment)?;
        Ok(Self::from_root_moment(norm_bound, second_moment.sqrt()))
    }

    pub(crate) fn from_root_moment(norm_bound: f64, root_moment: f64) -> Self {
        Self { norm_bound, root_moment }
    }

    /// The bound a on ‖ξ‖.
    pub fn norm_bound(&self) -> f64 {
        self.norm_bound
    }

    /// The bound s² on E‖ξ‖².
    pub fn second_moment(&self) -> f64 {
        self.root_moment.powi(2)
    }

    /// A bound on the probability that the mean of `samples` copies is off by `deviation` or more.
    pub fn tail(&self, samples: u64, deviation: f64) -> Result<f64> {
        let n = check::at_least_one("samples", samples)? as f64;
        let exponent = n * self.exponent(check::constant("deviation", deviation)?);
        Ok((2.0 * (-exponent).exp()).min(1.0))
    }

    /// The deviation whose [`tail`](Self::tail) is `delta`.
    pub fn deviation(&self, samples: u64, delta: f64) -> Result<f64> {
        Ok(self.exact(check::at_least_one("samples", samples)?, check::delta(delta)?))
    }

    /// 2aL/n + √(2s²L/n) with L = ln(2/δ): never below [`deviation`](Self::deviation).
    pub fn closed_form(&self, samples: u64, delta: f64) -> Result<f64> {
        Ok(self.closed(check::at_least_one("samples", samples)?, check::delta(delta)?))
    }

    /// The fewest samples whose [`tail`](Self::tail) at `deviation` is at most `delta`; `None` past 2⁵³.
    pub fn samples_needed(&self, deviation: f64, delta: f64) -> Result<Option<u64>> {
        let exponent = self.exponent(check::constant("deviation", deviation)?);
        let needed = log_confidence(check::delta(delta)?);
        Ok(search::first_count(|n| n as f64 * exponent >= needed))
    }

    pub(crate) fn exact(&self, samples: u64, delta: f64) -> f64 {
        if self.root_moment == 0.0 {
            return 0.0;
        }
        let spread = self.spread();
        let u = inverse_h(log_confidence(delta) / (samples as f64 * spread * spread));
        // Where the ratio of the constants overflows, the closed form still holds.
        if u.is_normal() { u * spread * self.root_moment } else { self.closed(samples, delta) }
    }

    fn closed(&self, samples: u64, delta: f64) -> f64 {
        let share = log_confidence(delta) / samples as f64;
        2.0 * self.norm_bound * share + self.root_moment * (2.0 * share).sqrt()
    }

    /// What each sample adds to the exponent of the tail.
    fn exponent(&self, deviation: f64) -> f64 {
        if self.root_moment == 0.0 {
            return f64::INFINITY;
        }
        let spread = self.spread();
        spread * spread * h(deviation / (spread * self.root_moment))
    }

    /// s/2a.
    fn spread(&self) -> f64 {
        self.root_moment / (2.0 * self.norm_bound)
    }
}

/// L = ln(2/δ).
pub(crate) fn log_confidence(delta: f64) -> f64 {
    2f64.ln() - delta.ln()
}

fn h(u: f64) -> f64 {
    if u < 0.01 {
        // The two terms of the closed form cancel here.
        (2..10).rev().map(|k| (-u).powi(k) / f64::from(k * (k - 1))).sum()
    } else {
        (1.0 + u) * u.ln_1p() - u
    }
}

/// Newton's method from Bernstein's bound. h is convex, so every step stays above the root.
fn inverse_h(level: f64) -> f64 {
    let mut u = (2.0 * level).sqrt() + level / 3.0;
    for _ in 0..64 {
        let next = u - (h(u) - level) / u.ln_1p();
        if !(next > 0.0 && next < u) {
            break;
        }
        u = next;
    }
    u
}
