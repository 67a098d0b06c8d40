//! The Rademacher and stability bounds, once the kernels are reduced to two constants.

use std::fmt;
use std::marker::PhantomData;

use serde::Serialize;
use vvrkhs_kernels::Result;

use crate::bound::Short;
use crate::{Basis, Bound, Proved, check};

/// Bounds on the risk over all θ, from the empirical risk at the anchors.
///
/// Both risks use the unsmoothed loss and the raw h, before any rearrangement. The norm is
/// ‖h‖² = ‖f‖² + (λ_b/λ)‖b‖², the ridge penalty divided by λ.
#[derive(Clone, Copy, Debug)]
pub struct InfiniteTaskBounds<B = Proved> {
    pub(super) samples: u64,
    pub(super) lambda: f64,
    pub(super) delta: f64,
    /// V₀.
    pub(super) loss_at_zero: f64,
    /// |Θ|.
    pub(super) width: f64,
    /// c.
    pub(super) value_factor: f64,
    /// c′.
    pub(super) slope_factor: f64,
    pub(super) discrepancy: f64,
    pub(super) exact_minimiser: bool,
    pub(super) basis: PhantomData<B>,
}

/// One bound on the risk, with the terms that it adds to the empirical risk.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(bound = "B: Basis")]
#[non_exhaustive]
pub struct RiskBound<B> {
    /// The bound ρ on ‖h‖ that was used.
    pub radius: f64,
    /// The price of having only n rows.
    pub sampling: f64,
    /// The price of having only these anchors, by Koksma's inequality.
    pub quadrature: f64,
    /// The fewest evenly spaced anchors (D* = 1/2m) that bring `quadrature` down to `sampling`.
    pub balanced_anchors: u64,
    /// The bound on the risk. The trivial one is V₀/2, for h = 0.
    pub risk: Bound<B>,
}

impl<B: Basis> InfiniteTaskBounds<B> {
    /// c, with |h(x)(θ)| ≤ c‖h‖.
    pub fn value_factor(&self) -> f64 {
        self.value_factor
    }

    /// c′, with |∂h(x)(θ)/∂θ| ≤ c′‖h‖.
    pub fn slope_factor(&self) -> f64 {
        self.slope_factor
    }

    /// √(V₀/λ), which the norm of the minimiser cannot exceed.
    pub fn minimiser_radius(&self) -> f64 {
        (self.loss_at_zero / self.lambda).sqrt()
    }

    /// The Rademacher bound for every h within a `radius` fixed beforehand.
    pub fn rademacher(&self, empirical_risk: f64, radius: f64) -> Result<RiskBound<B>> {
        self.rademacher_at(empirical_risk, check::constant_or_zero("radius", radius)?, self.delta)
    }

    /// The Rademacher bound for any h, from its own `norm`.
    ///
    /// It takes the first radius 2^k·V₀/4c at or above the norm, and pays δ/((k+1)(k+2)) for it.
    pub fn rademacher_at_norm(&self, empirical_risk: f64, norm: f64) -> Result<RiskBound<B>> {
        check::constant_or_zero("norm", norm)?;
        let (mut radius, mut k) = (self.loss_at_zero / (4.0 * self.value_factor), 0.0);
        while radius < norm {
            (radius, k) = (2.0 * radius, k + 1.0);
        }
        self.rademacher_at(empirical_risk, radius, self.delta / ((k + 1.0) * (k + 2.0)))
    }

    /// The uniform-stability bound, for the exact minimiser under the ridge penalty alone.
    pub fn stability(&self, empirical_risk: f64) -> Result<RiskBound<B>> {
        let rule = "it must be true, as the stability bound assumes";
        check::require(self.exact_minimiser, "exact_minimiser", false, rule)?;
        let (n, radius) = (self.samples as f64, self.minimiser_radius());
        let beta = self.value_factor.powi(2) / (2.0 * self.lambda * n);
        let sampling =
            2.0 * beta + (4.0 * n * beta + self.loss_range(radius)) * self.hoeffding(self.delta);
        self.assemble(empirical_risk, radius, sampling)
    }

    /// Every bound that applies to a fit of this empirical risk and norm, ready to print or serialise.
    pub fn report(&self, empirical_risk: f64, norm: f64) -> Result<InfiniteTaskReport<B>> {
        let radius = self.minimiser_radius();
        Ok(InfiniteTaskReport {
            samples: self.samples,
            lambda: self.lambda,
            delta: self.delta,
            empirical_risk,
            norm,
            value_factor: self.value_factor,
            slope_factor: self.slope_factor,
            discrepancy: self.discrepancy,
            fitted_norm: self.rademacher_at_norm(empirical_risk, norm)?,
            from_lambda: (norm <= radius)
                .then(|| self.rademacher(empirical_risk, radius))
                .transpose()?,
            stability: self.exact_minimiser.then(|| self.stability(empirical_risk)).transpose()?,
        })
    }

    fn rademacher_at(&self, empirical_risk: f64, radius: f64, delta: f64) -> Result<RiskBound<B>> {
        let complexity = 2.0 * self.value_factor * radius / (self.samples as f64).sqrt();
        self.assemble(
            empirical_risk,
            radius,
            complexity + self.loss_range(radius) * self.hoeffding(delta),
        )
    }

    fn assemble(&self, empirical_risk: f64, radius: f64, sampling: f64) -> Result<RiskBound<B>> {
        check::constant_or_zero("empirical_risk", empirical_risk)?;
        let variation = self.loss_range(radius) + self.width * self.slope_factor * radius;
        let quadrature = self.discrepancy * variation;
        Ok(RiskBound {
            radius,
            sampling,
            quadrature,
            balanced_anchors: (variation / (2.0 * sampling)).ceil() as u64,
            risk: Bound::new(empirical_risk + sampling + quadrature, self.loss_at_zero / 2.0),
        })
    }

    /// V₀ + cρ.
    fn loss_range(&self, radius: f64) -> f64 {
        self.loss_at_zero + self.value_factor * radius
    }

    /// √(ln(1/δ)/2n).
    fn hoeffding(&self, delta: f64) -> f64 {
        (-delta.ln() / (2.0 * self.samples as f64)).sqrt()
    }
}

/// The bounds on one fit. Each holds with probability 1 − δ, so the least of J holds with 1 − Jδ.
///
/// `Display` gives a few lines of text.
#[derive(Clone, Debug, Serialize)]
#[serde(bound = "B: Basis")]
#[non_exhaustive]
pub struct InfiniteTaskReport<B> {
    /// n.
    pub samples: u64,
    /// λ.
    pub lambda: f64,
    /// δ.
    pub delta: f64,
    /// The mean over rows of the weighted loss at the anchors.
    pub empirical_risk: f64,
    /// ‖h‖.
    pub norm: f64,
    /// c.
    pub value_factor: f64,
    /// c′.
    pub slope_factor: f64,
    /// The anchors' star discrepancy, D*.
    pub discrepancy: f64,
    /// The Rademacher bound from ‖h‖, usually the least.
    pub fitted_norm: RiskBound<B>,
    /// The Rademacher bound at radius √(V₀/λ), if ‖h‖ is within it.
    pub from_lambda: Option<RiskBound<B>>,
    /// The stability bound, if h was declared the exact minimiser.
    pub stability: Option<RiskBound<B>>,
}

impl<B: Basis> fmt::Display for InfiniteTaskReport<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lambda, norm, discrepancy, delta] =
            [self.lambda, self.norm, self.discrepancy, self.delta].map(Short);
        writeln!(
            f,
            "n = {}, λ = {lambda}, ‖h‖ = {norm}, D* = {discrepancy}, δ = {delta}",
            self.samples
        )?;
        writeln!(f, "Risk over all θ, from an empirical risk of {}", Short(self.empirical_risk))?;
        let bounds = [
            ("Rademacher, from ‖h‖", Some(self.fitted_norm)),
            ("Rademacher, from λ", self.from_lambda),
            ("stability", self.stability),
        ];
        for (name, bound) in bounds {
            if let Some(bound) = bound {
                writeln!(f, "  {name:<21} {}", bound.risk)?;
            }
        }
        let RiskBound { sampling, quadrature, balanced_anchors, .. } = self.fitted_norm;
        let [sampling, quadrature] = [sampling, quadrature].map(Short);
        write!(f, "In the first, rows cost {sampling} and anchors {quadrature}; ")?;
        write!(f, "{balanced_anchors} evenly spaced anchors would balance them")
    }
}
