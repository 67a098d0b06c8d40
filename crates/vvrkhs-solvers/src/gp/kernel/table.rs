//! The kernel for a table: radial parts that start at different length scales, and an additive part. The time itself
//! is read only by transient parts: radial ones, a line and a random walk.

use vvrkhs_kernels::internal::mixed::{Mapped, Slopes};
use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::{Comparison, Embedding};
use vvrkhs_kernels::{Kernel, Matrix, Result};

use super::additive::Additive;
use super::calendar;
use super::covariance::{Covariance, Solved, Transient};
use super::layout::Layout;
use super::marginal::Marginal;
use super::parameters::Parameters;
use super::radial::{self, Radial};
use super::screen::{Findings, Patterns};
use crate::defaults::learning::{PLAIN_PART, Part, SERIES_APART};

pub(super) struct TableKernel<'a> {
    layout: &'a Layout,
    /// Whether the first axis is time.
    has_time: bool,
    /// The transient ones come after so many.
    radials: Vec<Radial>,
    lasting: usize,
    additive: Additive,
}

impl<'a> TableKernel<'a> {
    pub(super) fn new(
        parameters: &mut Parameters,
        layout: &'a Layout,
        marginals: &[Marginal],
        (x, Findings { patterns, relevances, .. }): (&Matrix, Findings),
        (parts, seed): (&[Part], u64),
    ) -> Self {
        // Factors on the axes' variances, with a mean of about 1.
        let ahead = |Part { head_start, .. }: Part| {
            let total = 1.0 + head_start * relevances.iter().sum::<f64>();
            Vec::from_iter(
                relevances
                    .iter()
                    .map(|share| (1.0 + head_start * layout.dimension * share) / total),
            )
        };
        let mut random = Random::new(seed);
        let mut radial = |part: Part, start: &dyn Fn(usize) -> f64| {
            let starts = ahead(part)
                .into_iter()
                .enumerate()
                .map(|(axis, factor)| start(axis) * factor.sqrt());
            Radial::new(parameters, layout, part, starts.collect(), &mut random)
        };
        let unit = (2.0 * layout.dimension).sqrt();
        let times = marginals.first().and_then(Marginal::amounts).filter(|amounts| amounts.is_time);
        let is_lasting = |axis: usize| layout.is_input(axis) && (axis > 0 || times.is_none());
        let start = |&part: &Part| {
            radial(part, &|axis| f64::from(is_lasting(axis)) * (part.distance / unit))
        };
        let mut radials = Vec::from_iter(parts.iter().map(start));
        // Its length scale starts half way, in logarithms, between a step and the whole span.
        let start = times.map(|times| 0.28 * (times.sorted.values.len() as f64).sqrt());
        radials.extend(start.map(|start| radial(PLAIN_PART, &|axis| f64::from(axis == 0) * start)));
        let is_name = |axis: usize| {
            layout.is_input(axis) && layout.series.contains(&layout.axes[axis].column)
        };
        let of_series = |start: f64| {
            radial(PLAIN_PART, &|axis| {
                if axis == 0 { start / 2.0 } else { f64::from(is_name(axis)) * SERIES_APART }
            })
        };
        radials.extend(start.filter(|_| !layout.series.is_empty()).map(of_series));
        let additive = Additive::new(parameters, layout, marginals, x, (patterns, ahead(parts[0])));
        Self { layout, has_time: times.is_some(), radials, lasting: parts.len(), additive }
    }

    fn sum(&self, radials: &[Radial], values: &[f64]) -> Result<Kernel> {
        let terms = radials
            .iter()
            .map(|part| part.kernel(self.layout, values))
            .collect::<Result<Vec<_>>>()?;
        Ok(terms.into_iter().reduce(|sum, term| sum + term).expect("there are radial parts"))
    }
}

impl Covariance for TableKernel<'_> {
    fn points(&self, values: &[f64], rows: &[usize]) -> Result<Mapped> {
        let radials = self.radials.iter().map(|part| part.term(self.layout, values, rows));
        Ok(Mapped::of_terms(
            rows.len(),
            radials.chain(self.additive.terms(self.layout, values, rows)).collect(),
        ))
    }

    fn add_gradient(&self, values: &[f64], solved: Solved<'_>, gradient: &mut [f64]) -> Result<()> {
        let slopes = solved.block.slopes(solved.alphas);
        for (part, slopes) in self.radials.iter().zip(&slopes) {
            let Slopes::Radial { mixture, points } = slopes else { continue };
            part.add_mixture_gradient(*mixture, gradient);
            part.add_scale_gradient(self.layout, values, solved.rows, points, gradient);
        }
        if let [.., Slopes::Variances(lines), Slopes::Variances(curves)] = &slopes[..] {
            self.additive.add_gradient(self.layout, [lines, curves], gradient);
        }
        Ok(())
    }

    fn kernel(&self, values: &[f64]) -> Result<Kernel> {
        let lines = self.additive.linear_kernel(values, |axis| axis > 0 || !self.has_time)?;
        Ok(self.sum(&self.radials[..self.lasting], values)? + lines)
    }

    fn transient(&self, values: &[f64]) -> Result<Option<Transient>> {
        if !self.has_time {
            return Ok(None);
        }
        let line = self.additive.linear_kernel(values, |axis| axis == 0)?;
        let mut kernel = self.sum(&self.radials[self.lasting..], values)? + line;
        if let Some(variance) = self.additive.variances(self.layout, values)[0] {
            // Knots would be too coarse for it, and would stop with the data.
            let walk = self.layout.axes[0].continued(0, &[variance], 0.0);
            kernel = kernel
                + Kernel::embedded(self.layout.embedding(1, vec![walk]), Comparison::Brownian)?;
        }
        Ok(Some(Transient { kernel, seasons: calendar::seasons(&self.layout.axes) }))
    }

    fn effects(&self, values: &[f64]) -> Vec<Option<f64>> {
        let mut variances = self.additive.variances(self.layout, values);
        variances[..usize::from(self.has_time)].fill(None);
        variances
    }

    fn patterns(&self, values: &[f64]) -> Option<Patterns> {
        Some(self.additive.patterns(values))
    }

    /// Each part counts by how fast it falls.
    fn metric(&self, values: &[f64], is_whole: bool) -> Embedding {
        let mut squares = vec![0.0; self.layout.widths.len()];
        let mut projected = self.layout.embedding(0, Vec::new());
        for part in &self.radials[..if is_whole { self.radials.len() } else { self.lasting }] {
            let mixture = part.mixture(values);
            let [gaussian, matern, laplace] = mixture.variances;
            let fall = gaussian * mixture.gaussian_rate.powi(2) + matern + laplace;
            if part.projection.dimension() > 0 {
                let maps = part.projection.maps(self.layout, values, fall.sqrt());
                projected = self.layout.embedding(part.projection.dimension(), maps);
            }
            let weights = part.weights(self.layout, values);
            squares
                .iter_mut()
                .zip(weights)
                .for_each(|(square, weight)| *square += fall * weight * weight);
        }
        radial::metric(self.layout, &Vec::from_iter(squares.into_iter().map(f64::sqrt)), projected)
    }
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::ColumnKind::{Category, Date, Number};
    use vvrkhs_kernels::internal::cholesky::Cholesky;
    use vvrkhs_kernels::internal::linalg;
    use vvrkhs_kernels::internal::mixed::{Precision, block};
    use vvrkhs_kernels::internal::random::Random;

    use super::super::additive::brownian;
    use super::super::axis::Axis;
    use super::super::marginal::marginals;
    use super::*;
    use crate::defaults::learning::MEMBERS;
    use crate::rows::Sample;

    #[test]
    fn the_gradient_is_that_of_the_finished_kernels_likelihood_in_both_precisions() {
        let mut random = Random::new(0);
        let x = Matrix::from_fn(37, 4, |i, c| match c {
            3 => 1.3 * i as f64,
            _ if i % 7 == c => f64::NAN,
            1 => (i % 3) as f64,
            _ => random.normal(),
        });
        let mut sample = Sample::new(x.clone(), Matrix::zeros(37, 1), vec![1.0; 37]);
        (sample.kinds, sample.time) = (Some(vec![Number, Category, Number, Date]), Some(3));
        let marginals = marginals(&sample);
        let axes =
            marginals.iter().map(|marginal| marginal.axis(4)).chain([Axis::cycle(2, 0.0, 0.7)]);
        let (layout, mut parameters) =
            (Layout::new(&sample, 4, axes.collect()), Parameters::default());
        // A rule on the first column, and every kind of part.
        let rule =
            layout.axes[0].function(0, &Vec::from_iter((0..9).map(|knot| f64::from(knot - 1))));
        let features = Embedding { bounds: vec![[0.0, 1.0]], ..layout.embedding(1, vec![rule]) };
        let relevances =
            Vec::from_iter((0..layout.axes.len()).map(|axis| 0.3 * f64::from(axis == 1)));
        let findings = Findings {
            patterns: Patterns { features, variances: vec![0.4] },
            rows_in_rules: Vec::new(),
            relevances,
        };
        let table = TableKernel::new(
            &mut parameters,
            &layout,
            &marginals,
            (&x, findings),
            (MEMBERS.as_flattened(), 0),
        );
        let values = Vec::from_iter(parameters.values.iter().map(|_| random.normal() / 3.0));
        let (rows, y) = (Vec::from_iter(0..37), Matrix::from_fn(37, 1, |_, _| random.normal()));

        let cost = |k: usize, step: f64| {
            let mut values = values.clone();
            values[k] += step;
            let effects = layout.axes.iter().zip(table.effects(&values));
            let effects = effects.filter_map(|(axis, variance)| Some((axis, variance?)));
            let kernel = table.kernel(&values).unwrap()
                + table.transient(&values).unwrap().unwrap().kernel
                + table.patterns(&values).unwrap().kernel().unwrap().unwrap();
            let kernel = brownian(&kernel, &table.metric(&values, true), effects).unwrap();
            let covariance =
                kernel.gram(&x, &x).unwrap().mapped(|i, j, k| k + 1.0 + 0.3 * f64::from(i == j));
            let factor = Cholesky::new(covariance).unwrap();
            (linalg::dot(factor.solve(y.clone()).as_slice(), y.as_slice())
                + factor.log_determinant())
                / 2.0
        };
        for (precision, tolerance) in [(Precision::Double, 1e-4), (Precision::Single, 2e-3)] {
            let mut block = block(&table.points(&values, &rows).unwrap(), precision).unwrap();
            block.factor(&[0.3; 37]).unwrap();
            let (alphas, mut gradient) = (block.solve(&y), vec![0.0; values.len()]);
            let solved = Solved { rows: &rows, block: &mut *block, alphas: &alphas };
            table.add_gradient(&values, solved, &mut gradient).unwrap();
            for (k, found) in gradient.into_iter().enumerate() {
                let expected = (cost(k, 1e-4) - cost(k, -1e-4)) / 2e-4;
                assert!((found - expected).abs() < tolerance, "{k}: {found} and {expected}");
            }
        }
    }
}
