//! The kernel for a table: two radial parts that start at different reaches, and main effects. With a time column,
//! that has a radial part of its own, and its main effect is a drift that never ends.

use std::collections::HashSet;

use vvrkhs_kernels::internal::Comparison;
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::axis::Shape;
use super::covariance::{Covariance, Parts};
use super::effects::Effects;
use super::layout::Layout;
use super::parameters::Parameters;
use super::radial::{Evaluated, Radial};
use crate::defaults::learning::{REACHES, reach_in_time};
use crate::rows::Sample;

pub(super) struct TableKernel<'a> {
    layout: &'a Layout,
    /// Whether the first axis is time.
    has_time: bool,
    radials: Vec<Radial>,
    effects: Effects,
    evaluated: Vec<Evaluated>,
}

impl<'a> TableKernel<'a> {
    /// Axes past the first `interacting` have only main effects.
    pub(super) fn new(
        parameters: &mut Parameters,
        layout: &'a Layout,
        interacting: usize,
        sample: &Sample,
    ) -> Self {
        let mut radials =
            Vec::from(REACHES.map(|reach| Radial::new(parameters, layout, interacting, reach)));
        let has_time = layout.axes.first().is_some_and(|axis| axis.is_time(sample));
        if has_time {
            let times = layout.places[0].iter().map(|place| place.fraction.to_bits());
            let reach = reach_in_time(times.collect::<HashSet<_>>().len());
            radials.push(Radial::new(parameters, layout, 1, reach * layout.dimension().sqrt()));
        }
        Self {
            layout,
            has_time,
            radials,
            effects: Effects::new(parameters, layout, sample),
            evaluated: Vec::new(),
        }
    }
}

impl Covariance for TableKernel<'_> {
    fn add_gram(&mut self, values: &[f64], rows: &[usize], gram: &mut Matrix) -> Result<()> {
        self.effects.add_gram(self.layout, values, rows, gram);
        self.evaluated = self
            .radials
            .iter()
            .map(|part| part.add_gram(self.layout, values, rows, gram))
            .collect();
        Ok(())
    }

    fn add_gradient(
        &self,
        values: &[f64],
        rows: &[usize],
        g: &Matrix,
        gradient: &mut [f64],
    ) -> Result<()> {
        self.effects.add_gradient((self.layout, values, rows), g, gradient);
        for (part, evaluated) in self.radials.iter().zip(&self.evaluated) {
            part.add_gradient((self.layout, values, rows), evaluated, g, gradient);
        }
        Ok(())
    }

    fn parts(&self, values: &[f64]) -> Result<Parts> {
        let radials = self.radials.iter().map(|part| part.kernel(self.layout, values));
        let mut near = radials.collect::<Result<Vec<_>>>()?;
        if self.has_time {
            // Knots would be too coarse for it, and would stop with the data.
            let drift = self.layout.axes[0].continued(0, &[self.effects.variance(values, 0)], 0.0);
            near.push(Kernel::embedded(
                self.layout.embedding(1, vec![drift]),
                Comparison::Brownian,
            )?);
        }
        let axes = self
            .layout
            .axes
            .iter()
            .enumerate()
            .skip(usize::from(self.has_time))
            .filter(|(_, axis)| !matches!(axis.shape, Shape::Cycle { .. }));
        Ok(Parts {
            near: near.into_iter().reduce(|sum, part| sum + part).expect("there are radial parts"),
            trend: Some(self.effects.linear_kernel(values)?),
            effects: axes
                .map(|(index, axis)| (axis.clone(), self.effects.variance(values, index)))
                .collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::ColumnKind::{Category, Date, Number};
    use vvrkhs_kernels::internal::linalg;
    use vvrkhs_kernels::internal::random::Random;

    use super::super::axis::{Axis, axes};
    use super::*;

    #[test]
    fn the_gradient_is_that_of_finite_differences_and_the_kernel_that_of_the_blocks() {
        let mut random = Random::new(0);
        let cell = |i: usize, c| {
            if c == 3 {
                1.3 * i as f64
            } else if i % 7 == c {
                f64::NAN
            } else if c == 1 {
                (i % 3) as f64
            } else {
                random.normal()
            }
        };
        let mut sample =
            Sample::new(Matrix::from_fn(20, 4, cell), Matrix::zeros(20, 1), vec![1.0; 20]);
        (sample.kinds, sample.time) = (Some(vec![Number, Category, Number, Date]), Some(3));
        let mut axes = axes(&sample, 4);
        axes.push(Axis::cycle(2, 0.0, 0.7));
        let (layout, mut parameters) = (Layout::new(&sample, axes), Parameters::default());
        let mut kernel = TableKernel::new(&mut parameters, &layout, layout.axes.len(), &sample);
        let values: Vec<f64> = parameters.values.iter().map(|_| random.normal() / 3.0).collect();
        let (rows, mut g) =
            (Vec::from_iter(0..20), Matrix::from_fn(20, 20, |_, _| random.normal()));
        linalg::mirror(&mut g);

        let mut gram = |values: &[f64]| {
            let mut gram = Matrix::zeros(20, 20);
            kernel.add_gram(values, &rows, &mut gram).unwrap();
            linalg::mirror(&mut gram);
            gram
        };
        let mut moved = |k: usize, step: f64| {
            let mut values = values.clone();
            values[k] += step;
            linalg::dot(gram(&values).as_slice(), g.as_slice()) / 2.0
        };
        let differences: Vec<f64> =
            (0..values.len()).map(|k| (moved(k, 1e-4) - moved(k, -1e-4)) / 2e-4).collect();
        let (block, mut gradient) = (gram(&values), vec![0.0; values.len()]);
        kernel.add_gradient(&values, &rows, &g, &mut gradient).unwrap();
        for (k, (found, expected)) in gradient.iter().zip(differences).enumerate() {
            assert!((found - expected).abs() < 1e-5, "{k}: {found} and {expected}");
        }
        let whole = kernel
            .parts(&values)
            .unwrap()
            .whole(&sample)
            .unwrap()
            .gram(&sample.x, &sample.x)
            .unwrap();
        assert!(whole.as_slice().iter().zip(block.as_slice()).all(|(a, b)| (a - b).abs() < 1e-9));
    }
}
