//! Seeded data that needs no download.

use std::f64::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use vvrkhs_kernels::Matrix;

use crate::data::Rows;

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    fn uniform(&mut self) -> f64 {
        self.0.random()
    }
}

/// Normal inputs; each output is a smooth function of them all, plus noise that varies with one.
pub fn regression(rows: usize, inputs: usize, outputs: usize) -> Rows {
    let mut random = Random::new(0);
    let x = Matrix::from_fn(rows, inputs, |_, _| random.normal());
    let y = Matrix::from_fn(rows, outputs, |row, output| {
        let input = |offset: usize| x[(row, (output + offset) % inputs)];
        let along = x.row(row).iter().sum::<f64>() / (inputs as f64).sqrt();
        let noise = (0.3 + 0.2 * input(3).tanh()) * random.normal();
        input(0).sin() + 0.5 * input(1) * input(2) + (1.5 * along).cos() + noise
    });
    Rows { x, y }
}

/// Ten uniform inputs. The output is smooth in three, has detail at every scale in four others, and little noise.
///
/// The detail is a sum of plane waves with frequencies from 2 to 32 and amplitudes that fall as 1 / frequency. In
/// four dimensions 100,000 rows resolve frequencies up to about 16, so that more rows still have something to teach.
pub fn fine_structure(rows: usize) -> Rows {
    const WAVES: u32 = 128;
    const NOISE: f64 = 0.05;
    let mut random = Random::new(0);
    let waves = Vec::from_iter((0..WAVES).map(|index| {
        let frequency = 2.0 * 16_f64.powf(f64::from(index) / f64::from(WAVES - 1));
        let direction: [f64; 4] = std::array::from_fn(|_| random.normal());
        let length = direction.iter().map(|part| part * part).sum::<f64>().sqrt();
        let vector = direction.map(|part| frequency * part / length);
        Wave { vector, phase: TAU * random.uniform(), amplitude: 0.6 / frequency }
    }));
    let x = Matrix::from_fn(rows, 10, |_, _| 12_f64.sqrt() * (random.uniform() - 0.5));
    let y = Matrix::from_fn(rows, 1, |row, _| {
        let x = x.row(row);
        let smooth = x[4].sin() + 0.5 * x[5] + 0.3 * x[6] * x[6];
        smooth + waves.iter().map(|wave| wave.at(x)).sum::<f64>() + NOISE * random.normal()
    });
    Rows { x, y }
}

/// A plane wave in the first four inputs.
struct Wave {
    vector: [f64; 4],
    phase: f64,
    amplitude: f64,
}

impl Wave {
    fn at(&self, x: &[f64]) -> f64 {
        let angle: f64 = self.vector.iter().zip(x).map(|(part, x)| part * x).sum();
        self.amplitude * (angle + self.phase).cos()
    }
}

/// Labels 0 and 1: whether the output of [`regression`] is high.
pub fn classes(rows: usize, inputs: usize) -> Rows {
    let Rows { x, y } = regression(rows, inputs, 1);
    Rows { x, y: Matrix::from_fn(rows, 1, |row, _| f64::from(y[(row, 0)] > 0.8)) }
}

/// A sine wave on [0, 1.5] under a sine envelope, with noise that shrinks from left to right.
pub fn wave(rows: usize) -> Rows {
    let mut random = Random::new(0);
    let x = Matrix::from_fn(rows, 1, |_, _| 1.5 * random.uniform());
    let y = Matrix::from_fn(rows, 1, |row, _| {
        let x = x[(row, 0)];
        -(TAU * x).sin() * (1.0 + (TAU * x / 3.0).sin()) + (1.2 - x / 1.5) * random.normal()
    });
    Rows { x, y }
}

/// The weight, centre and standard deviations of each component.
const MIXTURE: [(f64, [f64; 2], [f64; 2]); 3] =
    [(0.5, [-2.0, 0.0], [1.0, 0.6]), (0.3, [2.0, 1.0], [0.5, 1.0]), (0.2, [0.5, -2.5], [0.7, 0.7])];

/// Draws from three Gaussians in the plane; `y` is the true density at each.
pub fn mixture(rows: usize) -> Rows {
    let mut random = Random::new(0);
    let mut draw = || {
        let mut rest = random.uniform();
        let chosen = MIXTURE.iter().find(|(weight, ..)| {
            rest -= weight;
            rest < 0.0
        });
        let (_, centre, spread) = chosen.unwrap_or(&MIXTURE[0]);
        [0, 1].map(|axis| centre[axis] + spread[axis] * random.normal())
    };
    let points: Vec<[f64; 2]> = (0..rows).map(|_| draw()).collect();
    let density = |point: [f64; 2]| {
        let part = |(weight, centre, spread): &(f64, [f64; 2], [f64; 2])| {
            let [u, v] = [0, 1].map(|axis| (point[axis] - centre[axis]) / spread[axis]);
            weight * (-(u * u + v * v) / 2.0).exp() / (TAU * spread[0] * spread[1])
        };
        MIXTURE.iter().map(part).sum()
    };
    Rows {
        x: Matrix::from_fn(rows, 2, |row, axis| points[row][axis]),
        y: Matrix::from_fn(rows, 1, |row, _| density(points[row])),
    }
}
