//! A Gaussian, a Matérn 3/2 and a Laplace kernel of one distance, on the pairs of a block. Learning a kernel spends
//! most of its time here, so the three share one square root and one pass.

use std::f64::consts::LOG2_E;

use pulp::{Arch, Simd, WithSimd};

use super::pairs::{LANES, once, start, total};
use super::simd::exp2_negative;
use crate::Matrix;

#[derive(Debug, Clone, Copy)]
pub struct Mixture {
    pub variances: [f64; 3],
    pub length_scales: [f64; 3],
}

/// The derivatives of ½ Σ Gᵢⱼ kᵢⱼ.
pub struct Slopes {
    /// In the logarithms of the parameters.
    pub variances: [f64; 3],
    pub length_scales: [f64; 3],
    /// −4 times that in each squared distance, above the diagonal.
    pub pulls: Matrix,
}

impl Mixture {
    /// Adds the values to the upper triangle of `gram`, and replaces the rows' inner products by their distances.
    pub fn add_values(self, products: &mut Matrix, gram: &mut Matrix) {
        Arch::new().dispatch(Values { mixture: self, products, gram });
    }

    pub fn slopes(self, distances: &Matrix, g: &Matrix) -> Slopes {
        Arch::new().dispatch(Gradient { mixture: self, distances, g })
    }

    /// What each kernel multiplies the distance by.
    fn rates(self) -> [f64; 3] {
        let [gaussian, matern, laplace] = self.length_scales;
        [1.0 / gaussian, 3f64.sqrt() / matern, 1.0 / laplace]
    }
}

#[inline(always)]
fn decays<S: Simd>([gaussian, matern, laplace]: [f64; 3]) -> [f64; 3] {
    [
        exp2_negative::<S>(-0.5 * LOG2_E * gaussian * gaussian),
        exp2_negative::<S>(-LOG2_E * matern),
        exp2_negative::<S>(-LOG2_E * laplace),
    ]
}

struct Values<'a> {
    mixture: Mixture,
    products: &'a mut Matrix,
    gram: &'a mut Matrix,
}

impl WithSimd for Values<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { mixture, products, gram } = self;
        let (rates, [gaussian, matern, laplace]) = (mixture.rates(), mixture.variances);
        let norms = Vec::from_iter((0..products.rows()).map(|i| products[(i, i)]));
        for (i, &norm) in norms.iter().enumerate() {
            let pairs = products.row_mut(i)[start(i)..].iter_mut().zip(&norms[start(i)..]);
            for ((product, other), entry) in pairs.zip(&mut gram.row_mut(i)[start(i)..]) {
                let square = norm + other - 2.0 * *product;
                let distance = if square > 0.0 { square } else { 0.0 }.sqrt();
                let r = [rates[0] * distance, rates[1] * distance, rates[2] * distance];
                let decays = decays::<S>(r);
                *entry +=
                    gaussian * decays[0] + matern * (1.0 + r[1]) * decays[1] + laplace * decays[2];
                *product = distance;
            }
        }
    }
}

struct Gradient<'a> {
    mixture: Mixture,
    distances: &'a Matrix,
    g: &'a Matrix,
}

impl WithSimd for Gradient<'_> {
    type Output = Slopes;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Slopes {
        let Self { mixture, distances, g } = self;
        let (size, rates, variances) = (g.rows(), mixture.rates(), mixture.variances);
        let (mut pulls, mut buffer) = (Matrix::zeros(size, size), vec![0.0; size]);
        let mut sums = [[0.0; LANES]; 6];
        for i in 0..size {
            let weights = once(g, i, &mut buffer).chunks(LANES);
            let outs = pulls.row_mut(i)[start(i)..].chunks_mut(LANES);
            for ((out, weights), found) in
                outs.zip(weights).zip(distances.row(i)[start(i)..].chunks(LANES))
            {
                let (weights, found, mut pull) = (padded(weights), padded(found), [0.0; LANES]);
                for lane in 0..LANES {
                    let distance = found[lane];
                    let r = [rates[0] * distance, rates[1] * distance, rates[2] * distance];
                    let decays = decays::<S>(r);
                    let [gaussian, matern, laplace] = [
                        weights[lane] * variances[0] * decays[0],
                        weights[lane] * variances[1] * decays[1],
                        weights[lane] * variances[2] * decays[2],
                    ];
                    sums[0][lane] += gaussian;
                    sums[1][lane] += matern * (1.0 + r[1]);
                    sums[2][lane] += laplace;
                    sums[3][lane] += gaussian * r[0] * r[0];
                    sums[4][lane] += matern * r[1] * r[1];
                    sums[5][lane] += laplace * r[2];
                    // A Laplace kernel's slope has no limit where two rows meet.
                    let apart = if r[2] > 1e-4 { r[2] } else { 1e-4 };
                    pull[lane] = gaussian * rates[0] * rates[0]
                        + matern * rates[1] * rates[1]
                        + laplace * rates[2] * rates[2] / apart;
                }
                match out.first_chunk_mut() {
                    Some(out) => *out = pull,
                    None => out.copy_from_slice(&pull[..out.len()]),
                }
            }
            pulls[(i, i)] = 0.0;
        }
        let sums = sums.map(total);
        Slopes {
            variances: [sums[0], sums[1], sums[2]],
            length_scales: [sums[3], sums[4], sums[5]],
            pulls,
        }
    }
}

#[inline(always)]
fn padded(values: &[f64]) -> [f64; LANES] {
    values.try_into().unwrap_or_else(|_| std::array::from_fn(|k| *values.get(k).unwrap_or(&0.0)))
}
