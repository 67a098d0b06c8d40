//! The scalar kernel that the evidence adjusts: a sum of components, each with its own variance.

use std::ops::Range;

use vvrkhs_kernels::internal::linalg::{self, dot, product};
use vvrkhs_kernels::internal::{Prepared, stats};
use vvrkhs_kernels::{Kernel, KernelFamily, Matrix, Result};

use crate::select::scaling::Scaling;

/// The prior's standard deviations, on logarithms. They only keep the search in a sane range.
const VARIANCE_SPREAD: f64 = 3.0;
const SCALE_SPREAD: f64 = 1.5;

/// A summand of the kernel.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub enum Component {
    /// A radial kernel. The logarithms of its length scales have a normal prior about their common
    /// value, of standard deviation `spread`; at 0 they are all equal. The common value starts at
    /// `start` times the typical distance.
    Radial { family: KernelFamily, spread: f64, start: f64 },
    /// A kernel of the raw rows, of which only the variance is learned.
    Given(Kernel),
}

impl Component {
    /// A radial kernel with a scale for each column. The fewer rows there are for each, the more
    /// tightly the scales are tied together, or they would overfit.
    #[doc(hidden)]
    pub fn per_column(family: KernelFamily, rows: usize, columns: usize) -> Self {
        let spread = (rows as f64 / (12.0 * columns as f64)).sqrt().clamp(0.25, 1.0);
        Self::Radial { family, spread, start: 1.0 }
    }
}

/// A block's points, raw and scaled.
pub(super) struct Points {
    pub(super) raw: Matrix,
    pub(super) scaled: Matrix,
}

/// A component's Gram matrix for unit variance and, if it is radial, the slopes of its profile and
/// the points in its length scales.
pub(super) struct Evaluated(Matrix, Option<(Matrix, Matrix)>);

/// Each component's parameters are its log variance, then its common log scale, then each column's
/// deviation in units of the spread.
pub(super) struct Scales<'a> {
    pub(super) components: &'a [Component],
    pub(super) dimension: usize,
}

impl Scales<'_> {
    fn parts(&self) -> impl Iterator<Item = (&Component, Range<usize>)> {
        self.components.iter().scan(0, |start, component| {
            let count = match component {
                Component::Radial { spread, .. } if *spread > 0.0 && self.dimension > 1 => {
                    2 + self.dimension
                }
                Component::Radial { .. } => 2,
                _ => 1,
            };
            *start += count;
            Some((component, *start - count..*start))
        })
    }

    pub(super) fn count(&self) -> usize {
        self.parts().last().map_or(0, |(_, range)| range.end)
    }

    fn variance(&self, own: &[f64]) -> f64 {
        own[0].exp() / self.components.len() as f64
    }

    pub(super) fn length_scales(&self, component: &Component, own: &[f64]) -> Vec<f64> {
        let typical = (self.dimension as f64).sqrt();
        let scale = |c: usize| match component {
            Component::Radial { spread, start, .. } => {
                start * (own[1] + spread * own.get(2 + c).unwrap_or(&0.0)).exp()
            }
            _ => 1.0,
        };
        (0..self.dimension).map(|c| typical * scale(c)).collect()
    }

    /// Adds the prior's gradient, and returns its negative logarithm.
    pub(super) fn prior(&self, parameters: &[f64], gradient: &mut [f64]) -> f64 {
        let mut value = 0.0;
        for (k, at) in self.parts().flat_map(|(_, range)| range.enumerate()) {
            let precision =
                [VARIANCE_SPREAD, SCALE_SPREAD].get(k).map_or(1.0, |spread| spread.powi(-2));
            value += 0.5 * precision * parameters[at].powi(2);
            gradient[at] += precision * parameters[at];
        }
        value
    }

    /// The Gram matrix of each of the `layers`: one for all components, or one for each.
    pub(super) fn grams(
        &self,
        parameters: &[f64],
        points: &Points,
        layers: usize,
    ) -> (Vec<Matrix>, Vec<Evaluated>) {
        let n = points.raw.rows();
        let mut sums = vec![Matrix::zeros(n, n); layers];
        let evaluate = |(index, (component, range)): (usize, (&Component, Range<usize>))| {
            let scales = self.length_scales(component, &parameters[range.clone()]);
            let inputs = points.scaled.mapped(|_, c, value| value / scales[c]);
            let evaluated = match component {
                Component::Given(kernel) => {
                    Evaluated(kernel.prepare(&points.raw).gram(points.raw.view()), None)
                }
                Component::Radial { family, .. } => {
                    let mut values = Prepared::squared_distances(&inputs).gram(inputs.view());
                    let mut slopes = values.clone();
                    if let Some(profile) = family.profile() {
                        profile.values(values.as_mut_slice());
                        profile.slopes(slopes.as_mut_slice());
                    }
                    Evaluated(values, Some((slopes, inputs)))
                }
            };
            linalg::add_scaled(
                sums[index % layers].as_mut_slice(),
                self.variance(&parameters[range]),
                evaluated.0.as_slice(),
            );
            evaluated
        };
        let evaluated = self.parts().enumerate().map(evaluate).collect();
        (sums, evaluated)
    }

    /// Adds the gradient of a function with these derivatives in the layers' Gram matrices.
    pub(super) fn pull_back(
        &self,
        parameters: &[f64],
        evaluated: Vec<Evaluated>,
        in_grams: &[Matrix],
        gradient: &mut [f64],
    ) {
        let parts = self.parts().zip(evaluated).zip(in_grams.iter().cycle());
        for (((component, range), Evaluated(values, radial)), outer) in parts {
            let (variance, own) = (self.variance(&parameters[range.clone()]), &mut gradient[range]);
            own[0] += variance * dot(outer.as_slice(), values.as_slice());
            let (Component::Radial { spread, .. }, Some((mut slopes, inputs))) =
                (component, radial)
            else {
                continue;
            };
            // Σᵢⱼ Sᵢⱼ(uᵢ − uⱼ)² = 2 Σᵢ uᵢ (uᵢ Σⱼ Sᵢⱼ − Σⱼ Sᵢⱼuⱼ), which is one matrix product.
            slopes
                .as_mut_slice()
                .iter_mut()
                .zip(outer.as_slice())
                .for_each(|(slope, outer)| *slope *= outer);
            let sums = product(
                slopes.mat(),
                linalg::beside(&inputs, &Matrix::from_column(vec![1.0; inputs.rows()])).mat(),
            );
            for c in 0..self.dimension {
                let term =
                    |(u, sums): (&[f64], &[f64])| u[c] * (u[c] * sums[self.dimension] - sums[c]);
                let slope = 2.0
                    * variance
                    * inputs.iter_rows().zip(sums.iter_rows()).map(term).sum::<f64>();
                own[1] += slope;
                own.get_mut(2 + c).into_iter().for_each(|entry| *entry += spread * slope);
            }
        }
    }

    /// The components over the sum of their variances, and that sum.
    pub(super) fn terms(
        &self,
        parameters: &[f64],
        scaling: &Scaling,
    ) -> Result<(Vec<Kernel>, f64)> {
        let total: f64 = self.parts().map(|(_, range)| self.variance(&parameters[range])).sum();
        let mut terms = Vec::new();
        for (component, range) in self.parts() {
            let (share, scales) = (
                self.variance(&parameters[range.clone()]) / total,
                self.length_scales(component, &parameters[range]),
            );
            let term = match component {
                Component::Given(kernel) => kernel.clone(),
                Component::Radial { family, .. } => scaling.inner(*family, |c| scales[c])?,
            };
            terms.push(if share < 1.0 { term.scaled(share)? } else { term });
        }
        Ok((terms, total))
    }

    /// The sum of some of the terms, as a kernel of raw rows.
    pub(super) fn kernel(&self, terms: &[Kernel], scaling: &Scaling) -> Result<Kernel> {
        let sum =
            terms.iter().cloned().reduce(|a, b| a + b).map_or_else(|| Kernel::constant(1.0), Ok)?;
        if matches!(self.components, [Component::Given(_)]) {
            Ok(sum)
        } else {
            scaling.of_raw_rows(sum)
        }
    }

    /// Makes the first component one of variance 1, whose shortest length scale is `scale`. Says
    /// whether that is much shorter than it was.
    pub(super) fn shorten(&self, parameters: &mut [f64], scale: f64) -> bool {
        let Some((Component::Radial { spread, .. }, range)) = self.parts().next() else {
            return false;
        };
        let scales = self.leading(parameters);
        let (shortest, own) = (stats::least(&scales), &mut parameters[range]);
        let Some(step) = scales.get(shortest).map(|old| (scale / old).ln()) else { return false };
        own[0] = (self.components.len() as f64).ln();
        match own.get_mut(2 + shortest) {
            Some(deviation) => *deviation += step / spread,
            None => own[1] += step,
        }
        step < -1.0
    }

    /// The length scales of the first component.
    fn leading(&self, parameters: &[f64]) -> Vec<f64> {
        self.parts().next().map_or(Vec::new(), |(component, range)| {
            self.length_scales(component, &parameters[range])
        })
    }
}
