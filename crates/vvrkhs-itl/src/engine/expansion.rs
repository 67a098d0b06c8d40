//! A fitted function in the form that the representer theorem gives.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::linalg::product;

use super::surface::TaskModel;

/// h(x)(θ) = Σᵢⱼ aᵢⱼ k_X(x, zᵢ) k_Θ(θ, θⱼ) + Σⱼ bⱼ k_b(θ, θⱼ) + c, for the anchors θⱼ.
///
/// If the fit kept h in order, a and b have as many columns again, for the kernels' derivatives in θⱼ.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Expansion {
    /// The zᵢ, one a row.
    pub centres: Matrix,
    /// The aᵢⱼ.
    pub coefficients: Matrix,
    /// The bⱼ, or none if there is no bias.
    pub bias: Vec<f64>,
    /// c.
    pub intercept: f64,
}

impl TaskModel {
    /// The centres and coefficients, unless the model stands on Fourier features or on the score of another model.
    pub fn expansion(&self) -> Option<Expansion> {
        let surface = &*self.0;
        let centres = surface.map.centres().filter(|_| surface.score.is_none())?.clone();
        let in_units = |matrix: Matrix| matrix.mapped(|_, _, value| surface.target.unit * value);
        let bias = surface.bias.as_ref().map(|(basis, bias)| {
            in_units(product(basis.combinations.mat(), Matrix::from_column(bias.clone()).mat()))
        });
        Some(Expansion {
            centres,
            coefficients: in_units(product(
                surface.coefficients.mat(),
                surface.basis.combinations.t(),
            )),
            bias: bias.map(Matrix::into_vec).unwrap_or_default(),
            intercept: surface.target.centre,
        })
    }
}
