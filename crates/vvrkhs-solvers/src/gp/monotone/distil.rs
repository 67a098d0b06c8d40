//! Fits a [`Shape`] to how a free process changes with the constrained columns.
//!
//! Each anchor row is tried with those columns taken from a few other rows. Differences within an anchor leave out
//! whatever the other columns do alone, which is the business of the process that is fitted afterwards.

use vvrkhs_kernels::internal::random::Random;
use vvrkhs_kernels::internal::stats::{self, Sorted};
use vvrkhs_kernels::internal::{ColumnMap, Embedding, linalg};
use vvrkhs_kernels::{Context, Kernel, LowRank, Matrix, Result};

use super::directions::Directions;
use super::function::{Shape, held, logistic, softplus};
use crate::blends::{Blender, Nystrom};
use crate::defaults::shape as defaults;
use crate::optimise::lbfgs::{Evaluation, minimise};
use crate::rows::{Rounding, Sample};

/// A constrained column, cut into ramps.
struct Ramps {
    column: usize,
    sign: f64,
    knots: Vec<f64>,
    /// The knot at the median, where every curve is 0.
    middle: usize,
    /// The row of its first knot in a table of all columns' curves.
    first: usize,
}

struct Problem {
    ramps: Vec<Ramps>,
    /// For each point and column: the row of the knot below, and how far the point is towards the next.
    places: Vec<(usize, f64)>,
    /// The teacher at each point, less its anchor's mean, in their deviation.
    targets: Vec<f64>,
    /// For each anchor, the gains' features and last a constant.
    features: Matrix,
}

/// A curve's table has a column for the straight term, and then one for each step.
const WIDTH: usize = 1 + defaults::STEPS;

/// `teacher` gives the mean of a process with this `kernel`.
pub(crate) fn distil(
    teacher: &dyn Fn(&Matrix) -> Result<Vec<f64>>,
    kernel: &Kernel,
    sample: &Sample,
    (directions, blender): (&Directions, Option<&Blender<'_>>),
    seed: u64,
    context: &Context<'_>,
) -> Result<Shape> {
    let (ramps, mut random) = (Ramps::of(sample, directions), Random::new(seed));
    let typical =
        Vec::from_iter(ramps.iter().map(|ramps| (ramps.column, ramps.knots[ramps.middle])));
    let some = sample.subset(defaults::ANCHORS[1], seed).x;
    let still = held(&some, &typical);
    let anchors =
        Vec::from_iter((0..some.rows().max(defaults::ANCHORS[0])).map(|k| k % some.rows()));
    let points = variants(&some, &anchors, (&kernel.gram(&still, &still)?, &typical), &mut random);
    let mut targets = teacher(&points)?;
    targets.chunks_mut(defaults::VARIANTS).for_each(centre);
    let unit = (linalg::dot(&targets, &targets) / targets.len() as f64).sqrt().max(1e-12);
    linalg::scale(&mut targets, 1.0 / unit);

    let settings = LowRank::new().max_rank(defaults::RANK).tolerance(1e-6).seed(seed);
    let Nystrom { centres, root, features } =
        Nystrom::new((&settings, kernel), (&still, None), blender, context)?;
    let (rank, ones) = (centres.rows(), vec![1.0; some.rows()]);
    let (means, deviations): (Vec<f64>, Vec<f64>) =
        (0..rank).map(|k| stats::moments(&features.column(k), &ones)).unzip();
    let size = linalg::dot(&deviations, &deviations).sqrt().max(1e-3);
    let features = features.select_rows(&anchors).mapped(|_, k, value| (value - means[k]) / size);
    let problem = Problem {
        places: points
            .iter_rows()
            .flat_map(|row| ramps.iter().map(|ramps| ramps.place(row[ramps.column])))
            .collect(),
        features: linalg::beside(&features, &Matrix::from_column(vec![1.0; anchors.len()])),
        ramps,
        targets,
    };
    let mut count = 0;
    let objective = |point: &[f64]| {
        count += 1;
        context.step("learning the shape", count, Some(defaults::EVALUATIONS))?;
        Ok(problem.evaluate(point))
    };
    let point = minimise(problem.start(&mut random), defaults::EVALUATIONS, objective)?.point;

    let (table, biases, gains) = problem.unpack(&point);
    let mut coefficients = gains.view().copy_rows(0..rank).mapped(|_, _, value| value / size);
    let intercepts = (0..gains.cols())
        .map(|k| gains[(rank, k)] - linalg::dot(&means, &coefficients.column(k)))
        .collect();
    root.solve_upper(coefficients.mat_mut());
    let curves = Embedding {
        columns: some.cols(),
        dimension: gains.cols(),
        maps: problem.curves(&table, biases),
        takes_gaps: sample.kinds.is_some(),
        bounds: Vec::new(),
    };
    Ok(Shape {
        typical,
        curves,
        kernel: kernel.clone(),
        centres,
        coefficients,
        intercepts,
        unit,
        sections: Default::default(),
    })
}

fn centre(values: &mut [f64]) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter_mut().for_each(|value| *value -= mean);
}

/// Each anchor as it is, then with the constrained columns of ever less similar rows. Similar ones keep it among inputs
/// that occur, where the teacher is right.
fn variants(
    rows: &Matrix,
    anchors: &[usize],
    (gram, typical): (&Matrix, &[(usize, f64)]),
    random: &mut Random,
) -> Matrix {
    let mut points = rows.select_rows(&Vec::from_iter(
        anchors.iter().flat_map(|&anchor| [anchor; defaults::VARIANTS]),
    ));
    for (k, &anchor) in anchors.iter().enumerate() {
        let mut order = random.permutation(rows.rows());
        let distance = |row: usize| {
            (gram[(row, row)] + gram[(anchor, anchor)] - 2.0 * gram[(anchor, row)]) as f32
        };
        order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        for variant in 1..defaults::VARIANTS {
            let reach = (variant as f64 / (defaults::VARIANTS - 1) as f64).powi(3);
            let other = order[(random.uniform() * reach * order.len() as f64) as usize];
            for &(column, _) in typical
                .iter()
                .filter(|(column, _)| !(rows[(anchor, *column)] + rows[(other, *column)]).is_nan())
            {
                points[(k * defaults::VARIANTS + variant, column)] = rows[(other, column)];
            }
        }
    }
    points
}

impl Ramps {
    fn of(sample: &Sample, directions: &Directions) -> Vec<Self> {
        let mut end = 0;
        let of_column = |&(column, sign): &(usize, f64)| {
            let present = sample
                .x
                .column(column)
                .into_iter()
                .zip(sample.weights.iter().copied())
                .filter(|(value, _)| !value.is_nan());
            let (values, weights): (Vec<f64>, Vec<f64>) = present.unzip();
            let sorted = if values.is_empty() {
                Sorted::new(&[0.0], &[1.0])
            } else {
                Sorted::new(&values, &weights)
            };
            // Levels that crowd towards the ends, where values are farthest apart.
            let angles = stats::evenly(0.0, std::f64::consts::PI, defaults::KNOTS);
            let rounding = Rounding::new(&values);
            let knot = |angle: &f64| rounding.outward(sorted.quantile(0.5 - 0.5 * angle.cos()));
            let mut knots = Vec::from_iter(angles.iter().map(knot));
            let median = knots[knots.len() / 2];
            knots.dedup();
            end += knots.len() + 1;
            Self {
                column,
                sign,
                middle: knots.partition_point(|&knot| knot < median),
                first: end - knots.len() - 1,
                knots,
            }
        };
        directions.0.iter().map(of_column).collect()
    }

    fn place(&self, value: f64) -> (usize, f64) {
        let value = if value.is_nan() { self.knots[self.middle] } else { value };
        let below = self.knots.partition_point(|&knot| knot <= value).max(1) - 1;
        let fraction = self
            .knots
            .get(below + 1)
            .map_or(0.0, |next| (value - self.knots[below]) / (next - self.knots[below]));
        (self.first + below, fraction)
    }

    /// Each knot but the middle one as a row of the table, outwards, with its inner neighbour and the sign of the change.
    fn outwards(&self) -> impl DoubleEndedIterator<Item = (usize, usize, f64)> {
        let above = (self.middle + 1..self.knots.len())
            .map(|k| (self.first + k, self.first + k - 1, self.sign));
        above
            .chain((0..self.middle).rev().map(|k| (self.first + k, self.first + k + 1, -self.sign)))
    }
}

impl Problem {
    fn table_rows(&self) -> usize {
        self.ramps.last().map_or(0, |last| last.first + last.knots.len() + 1)
    }

    fn terms(&self) -> usize {
        self.ramps.len() + defaults::STEPS
    }

    /// A point has the square root of each curve's change at each knot, the steps' biases, and the gains' weights.
    fn start(&self, random: &mut Random) -> Vec<f64> {
        let mut point = Vec::new();
        for ramps in &self.ramps {
            let each = 2.0 / (ramps.knots.len() * self.ramps.len()) as f64;
            let rises = [(); WIDTH].map(|()| each * (0.3 + 3.0 * random.uniform().powi(2)));
            point.extend(rises.map(f64::sqrt).repeat(ramps.knots.len() + 1));
        }
        point.extend(stats::evenly(-3.0, 3.0, defaults::STEPS));
        point.extend(vec![0.0; (self.features.cols() - 1) * self.terms()]);
        point.extend((0..self.terms()).map(|k| if k < self.ramps.len() { 0.0 } else { -1.5 }));
        point
    }

    /// The curves at the knots, the biases, and the gains' weights.
    fn unpack<'a>(&self, point: &'a [f64]) -> (Matrix, &'a [f64], Matrix) {
        let (roots, rest) = point.split_at(self.table_rows() * WIDTH);
        let (biases, gains) = rest.split_at(defaults::STEPS);
        let mut table = Matrix::zeros(self.table_rows(), WIDTH);
        for (row, inner, sign) in self.ramps.iter().flat_map(Ramps::outwards) {
            (0..WIDTH).for_each(|k| {
                table[(row, k)] = table[(inner, k)] + sign * roots[row * WIDTH + k].powi(2)
            });
        }
        (
            table,
            biases,
            Matrix::from_fn(self.features.cols(), self.terms(), |f, k| gains[f * self.terms() + k]),
        )
    }

    /// The mean squared miss, plus the penalties.
    fn evaluate(&self, point: &[f64]) -> Evaluation<()> {
        let ((table, biases, weights), columns) = (self.unpack(point), self.ramps.len());
        let mut in_gains = linalg::product(self.features.mat(), weights.mat());
        let (mut value, mut in_table, mut in_biases) =
            (0.0, Matrix::zeros(table.rows(), WIDTH), [0.0; defaults::STEPS]);
        let mut terms = Matrix::zeros(defaults::VARIANTS, self.terms());
        let by_anchor = self
            .places
            .chunks(defaults::VARIANTS * columns)
            .zip(self.targets.chunks(defaults::VARIANTS));
        for (anchor, (places, targets)) in by_anchor.enumerate() {
            let gains = Vec::from_iter(in_gains.row(anchor).iter().copied().map(softplus));
            let mut misses = [0.0; defaults::VARIANTS];
            for (variant, places) in places.chunks(columns).enumerate() {
                let (straight, steps) = terms.row_mut(variant).split_at_mut(columns);
                steps.copy_from_slice(biases);
                for (straight, &(row, fraction)) in straight.iter_mut().zip(places) {
                    let at = |k: usize| {
                        table[(row, k)] + fraction * (table[(row + 1, k)] - table[(row, k)])
                    };
                    *straight = at(0);
                    steps.iter_mut().enumerate().for_each(|(k, step)| *step += at(k + 1));
                }
                steps.iter_mut().for_each(|step| *step = logistic(*step));
                misses[variant] = linalg::dot(terms.row(variant), &gains) - targets[variant];
            }
            centre(&mut misses);
            value += linalg::dot(&misses, &misses) / self.targets.len() as f64;
            linalg::scale(&mut misses, 2.0 / self.targets.len() as f64);
            for (k, input) in in_gains.row_mut(anchor).iter_mut().enumerate() {
                *input = logistic(*input)
                    * terms
                        .iter_rows()
                        .zip(misses)
                        .map(|(terms, miss)| miss * terms[k])
                        .sum::<f64>();
            }
            for ((places, terms), miss) in places.chunks(columns).zip(terms.iter_rows()).zip(misses)
            {
                let mut pulls = [0.0; WIDTH];
                for (k, step) in terms[columns..].iter().enumerate() {
                    pulls[k + 1] = miss * gains[columns + k] * step * (1.0 - step);
                    in_biases[k] += pulls[k + 1];
                }
                for (&(row, fraction), gain) in places.iter().zip(&gains) {
                    pulls[0] = miss * gain;
                    for (row, share) in [(row, 1.0 - fraction), (row + 1, fraction)] {
                        in_table
                            .row_mut(row)
                            .iter_mut()
                            .zip(pulls)
                            .for_each(|(sum, pull)| *sum += share * pull);
                    }
                }
            }
        }
        let mut gradient = vec![0.0; table.rows() * WIDTH];
        for (row, inner, sign) in self.ramps.iter().flat_map(Ramps::outwards).rev() {
            for k in 0..WIDTH {
                gradient[row * WIDTH + k] =
                    2.0 * sign * point[row * WIDTH + k] * in_table[(row, k)];
                in_table[(inner, k)] += in_table[(row, k)];
            }
        }
        gradient.extend(in_biases);
        gradient.extend(linalg::product(self.features.t(), in_gains.mat()).into_vec());
        let penalised = point.len() - weights.as_slice().len()..point.len() - self.terms();
        value +=
            defaults::PENALTY * linalg::dot(&point[penalised.clone()], &point[penalised.clone()]);
        linalg::add_scaled(
            &mut gradient[penalised.clone()],
            2.0 * defaults::PENALTY,
            &point[penalised],
        );
        Evaluation { value, gradient, done: value < defaults::CLOSE_ENOUGH, detail: () }
    }

    /// Beyond the knots, a straight term goes on at the slope of its outer half, and the steps stay.
    fn curves(&self, table: &Matrix, biases: &[f64]) -> Vec<ColumnMap> {
        let of_column = |(index, Ramps { column, knots, middle, first, .. }): (usize, &Ramps)| {
            let curve = |coordinate, values: Matrix, slopes| ColumnMap::Curve {
                column: *column,
                phase: None,
                coordinate,
                knots: knots.clone(),
                gap: values.row(*middle).into(),
                values,
                slopes,
            };
            let straight = Matrix::from_fn(knots.len(), 1, |k, _| table[(first + k, 0)]);
            let slope = |end: usize| {
                if end == *middle {
                    0.0
                } else {
                    straight[(end, 0)] / (knots[end] - knots[*middle])
                }
            };
            let slopes = Matrix::from_column(vec![slope(0), slope(knots.len() - 1)]);
            let steps = Matrix::from_fn(knots.len(), defaults::STEPS, |k, step| {
                table[(first + k, step + 1)] + if index == 0 { biases[step] } else { 0.0 }
            });
            [
                curve(index, straight, slopes),
                curve(self.ramps.len(), steps, Matrix::zeros(2, defaults::STEPS)),
            ]
        };
        self.ramps.iter().enumerate().flat_map(of_column).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_that_of_finite_differences() {
        let mut random = Random::new(0);
        let x = Matrix::from_fn(3 * defaults::VARIANTS, 2, |_, _| random.normal());
        let sample = Sample::new(x.clone(), Matrix::zeros(x.rows(), 1), vec![1.0; x.rows()]);
        let ramps = Ramps::of(&sample, &Directions::new(Some(&[0]), Some(&[1])));
        let problem = Problem {
            places: x
                .iter_rows()
                .flat_map(|row| ramps.iter().map(|ramps| ramps.place(0.9 * row[ramps.column])))
                .collect(),
            targets: (0..x.rows()).map(|_| random.normal()).collect(),
            features: Matrix::from_fn(3, 3, |_, _| random.normal()),
            ramps,
        };
        let point = Vec::from_iter(
            problem.start(&mut random).into_iter().map(|value| value + 0.1 * random.normal()),
        );
        for (k, slope) in problem.evaluate(&point).gradient.into_iter().enumerate() {
            let at = |step: f64| {
                let mut moved = point.clone();
                moved[k] += step;
                problem.evaluate(&moved).value
            };
            assert!(((at(1e-5) - at(-1e-5)) / 2e-5 - slope).abs() < 1e-7, "parameter {k}");
        }
    }
}
