//! Curl-free and divergence-free kernels: second derivatives of a Gaussian φ (Macêdo and
//! Castro, 2010).

use crate::Kernel;
use crate::scalar::{Formula, Profile};

/// K(x, z) = φ(Δ)/ℓ² · (aI + bΔΔᵀ), with Δ = (x − z)/ℓ.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Field {
    pub(crate) divergence_free: bool,
    pub(crate) length_scale: f64,
}

impl Field {
    pub(crate) fn gaussian(self) -> Kernel {
        Kernel::unchecked(Formula::Radial {
            profile: Profile::Gaussian,
            length_scale: self.length_scale.into(),
        })
    }

    #[inline]
    fn difference(self, x: &[f64], z: &[f64], c: usize) -> f64 {
        (x[c] - z[c]) / self.length_scale
    }

    /// The multiples of I and of ΔΔᵀ, given φ.
    #[inline]
    fn multiples(self, gaussian: f64, x: &[f64], z: &[f64]) -> (f64, f64) {
        let size = gaussian / self.length_scale.powi(2);
        if !self.divergence_free {
            return (size, -size);
        }
        let square: f64 = (0..x.len()).map(|c| self.difference(x, z, c).powi(2)).sum();
        (size * (x.len() as f64 - 1.0 - square), size)
    }

    /// Entry (a, b), given φ.
    #[inline]
    pub(crate) fn entry(self, gaussian: f64, x: &[f64], z: &[f64], a: usize, b: usize) -> f64 {
        if gaussian == 0.0 {
            return 0.0;
        }
        let (identity, outer) = self.multiples(gaussian, x, z);
        f64::from(a == b) * identity + outer * self.difference(x, z, a) * self.difference(x, z, b)
    }

    /// `out += K(x, z) c`, given φ.
    #[inline]
    pub(crate) fn add_applied(
        self,
        gaussian: f64,
        x: &[f64],
        z: &[f64],
        c: &[f64],
        out: &mut [f64],
    ) {
        if gaussian == 0.0 {
            return;
        }
        let (identity, outer) = self.multiples(gaussian, x, z);
        let along: f64 = (0..x.len()).map(|a| self.difference(x, z, a) * c[a]).sum();
        for a in 0..x.len() {
            out[a] += identity * c[a] + outer * along * self.difference(x, z, a);
        }
    }
}
