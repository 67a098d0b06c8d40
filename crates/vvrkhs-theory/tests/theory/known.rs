//! The generator is the oracle of other tests, so here it meets plain quadrature and sampling.

use proptest::prelude::*;
use vvrkhs_kernels::Matrix;
use vvrkhs_theory::Norm;
use vvrkhs_theory::known::{Generator, Problem};

use crate::{assert_close, assert_refused, assert_within, seeded};

fn midpoints(points: usize) -> Matrix {
    Matrix::from_fn(points, 1, |i, _| (i as f64 + 0.5) / points as f64)
}

/// Σᵢ min(x, xᵢ) B cᵢ at each x, from the definition.
fn expansion(problem: &Problem, centres: &Matrix, coefficients: &Matrix, at: &Matrix) -> Matrix {
    let (b, m) = (problem.task_matrix(), problem.tasks());
    Matrix::from_fn(at.rows(), m, |row, s| {
        let term = |i: usize, t: usize| {
            at[(row, 0)].min(centres[(i, 0)]) * b[(s, t)] * coefficients[(i, t)]
        };
        (0..centres.rows()).flat_map(|i| (0..m).map(move |t| term(i, t))).sum()
    })
}

fn dot(a: &Matrix, b: &Matrix) -> f64 {
    a.as_slice().iter().zip(b.as_slice()).map(|(a, b)| a * b).sum()
}

#[test]
fn samples_have_the_stated_noise_and_follow_the_seed() {
    let generator = Generator::new().tasks(3).noise(0.6).seed(5);
    let problem = generator.generate().unwrap();
    let (x, y) = problem.sample(20_000, 1).unwrap();
    let truth = problem.target().values(&x).unwrap();
    let noise = Matrix::from_fn(y.rows(), 3, |i, t| y[(i, t)] - truth[(i, t)]);
    assert_within(dot(&noise, &noise) / 20_000.0, problem.noise_risk(), 0.02);
    assert_within(dot(&truth, &truth) / 20_000.0, problem.target().norms().l2.powi(2), 0.03);

    let largest = y.as_slice().iter().fold(0.0, |most, y| y.abs().max(most));
    let constants = problem.learning_rate(1, 0.05).unwrap().report();
    assert!(largest <= constants.output_bound && constants.output_bound < 1.03 * largest);
    assert_close(constants.source_norm, 3f64.sqrt());

    assert_eq!(generator.generate().unwrap().sample(9, 1).unwrap().1.row(8), y.row(8));
    assert_ne!(problem.sample(9, 2).unwrap().1.row(8), y.row(8));
    assert_ne!(generator.seed(6).generate().unwrap().sample(9, 1).unwrap().1.row(8), y.row(8));
}

#[test]
fn the_constants_of_the_sharp_bound_are_those_of_the_problem() {
    let problem =
        Generator::new().tasks(2).noise(0.6).smoothness(0.7).source_norm(3.0).generate().unwrap();
    let b = problem.task_matrix();
    assert_close(b[(0, 0)].max(b[(1, 1)]), 1.0);
    let (mean, gap) =
        ((b[(0, 0)] + b[(1, 1)]) / 2.0, ((b[(0, 0)] - b[(1, 1)]) / 2.0).hypot(b[(0, 1)]));
    let lambda = 0.05;
    let by_hand = vvrkhs_theory::SharpAssumptions::new()
        .samples(4000)
        .operator_norm(mean + gap)
        .frobenius_norm(dot(&b, &b).sqrt())
        .noise_bound(0.6 * 2f64.sqrt())
        .noise_variance(0.12)
        .smoothness(0.7)
        .source_norm(3.0)
        .eigenvalues(Vec::new())
        .remaining_trace(lambda * problem.effective_dimension(lambda).unwrap());
    let own = problem.sharp_rate(4000, 0.05).unwrap().at(lambda).unwrap();
    assert_within(own.l2.value(), by_hand.check().unwrap().at(lambda).unwrap().l2.value(), 1e-6);
}

/// On an eigenfunction of eigenvalue σ, the error is λσ^s/(σ+λ) with s = r − ½. Its ratio to λ^s
/// peaks at λ = σ(1−s)/s, at s^s (1−s)^(1−s), which is at least ½.
#[test]
fn theorem_4_4_is_attained_on_one_eigenfunction() {
    for (frequency, s) in [(1, 0.5f64), (3, 0.25), (10, 0.01)] {
        let single = Generator::new().lowest_frequency(frequency).highest_frequency(frequency);
        let problem = single.smoothness(s + 0.5).source_norm(2.5).generate().unwrap();
        let sigma = ((frequency as f64 - 0.5) * std::f64::consts::PI).powi(-2);
        let lambda = sigma * (1.0 - s) / s;
        let bound = problem
            .learning_rate(1, 0.05)
            .unwrap()
            .errors(lambda, Norm::Rkhs)
            .unwrap()
            .approximation;
        let ratio = problem.approximation_error(lambda).unwrap().rkhs / bound.value();
        assert_close(ratio, s.powf(s) * (1.0 - s).powf(1.0 - s));
    }
}

/// One eigenfunction peaks at √2 times its norm, between the points at which M is sought.
#[test]
fn the_output_bound_covers_a_peak_off_the_grid() {
    for frequency in [1, 2, 7, 513, 1024] {
        let single = Generator::new().lowest_frequency(frequency).highest_frequency(frequency);
        let problem = single.noise(0.0).generate().unwrap();
        let bound = problem.learning_rate(1, 0.05).unwrap().report().output_bound;
        assert!(bound >= 2f64.sqrt() * problem.target().norms().l2);
    }
}

#[test]
fn bad_arguments_are_named() {
    assert_refused(Generator::new().tasks(0).generate(), &["tasks"]);
    assert_refused(Generator::new().lowest_frequency(40).generate(), &["lowest_frequency", "32"]);
    let problem = Generator::new().tasks(2).generate().unwrap();
    assert_refused(problem.sample(usize::MAX, 0), &["rows"]);
    assert_refused(problem.target().values(&[0.5, 1.5][..]), &["inputs", "row 1", "1.5"]);
    assert_refused(problem.target().distance_to_expansion(&[0.5][..], &[1.0][..]), &["fitted"]);
    assert_refused(
        problem.target().l2_distance(|x| Ok(Matrix::from_fn(x.rows(), 2, |_, _| f64::NAN))),
        &["NaN"],
    );
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn f_lambda_solves_its_integral_equation(tasks in 1..4usize, r in 0.5..=1.0, lambda in 1e-3..1.0, seed: u64) {
        let problem = Generator::new().tasks(tasks).smoothness(r).seed(seed).generate()?;
        let (grid, at) = (midpoints(4000), midpoints(5));
        let (target, data_free) = (problem.target().values(&grid)?, problem.data_free(lambda)?);
        let values = data_free.values(&grid)?;
        let residual = Matrix::from_fn(4000, tasks, |i, t| (target[(i, t)] - values[(i, t)]) / 4000.0);
        // L_K (f_ρ − f_λ) = λ f_λ.
        let integral = expansion(&problem, &grid, &residual, &at);
        for (left, right) in integral.as_slice().iter().zip(data_free.values(&at)?.as_slice()) {
            prop_assert!((left - lambda * right).abs() < 1e-6);
        }
        assert_within((4000.0 * dot(&residual, &residual)).sqrt(), problem.approximation_error(lambda)?.l2, 1e-6);
    }

    #[test]
    fn exact_distances_agree_with_quadrature_and_the_reproducing_property(tasks in 1..4usize, seed: u64) {
        let problem = Generator::new().tasks(tasks).seed(seed).generate()?;
        let (drawn, c) = problem.sample(9, 0)?;
        // With a repeated input and both ends of the interval.
        let x = Matrix::from_fn(9, 1, |i, _| [drawn[(8, 0)], 0.0, 1.0].get(i).copied().unwrap_or(drawn[(i, 0)]));
        for x in [x, drawn] {
            let (target, fitted) = (problem.target(), expansion(&problem, &x, &c, &x));
            let exact = target.distance_to_expansion(&x, &fitted)?;
            assert_within(exact.l2, target.l2_distance(|at| Ok(expansion(&problem, &x, &c, at)))?, 1e-5);
            let square = dot(&c, &fitted) - 2.0 * dot(&c, &target.values(&x)?) + target.norms().rkhs.powi(2);
            assert_within(exact.rkhs.powi(2), square, 1e-8);
        }
        // A fine interpolant of f_ρ is close to it only if ‖f_ρ‖_K is right.
        let grid = midpoints(2000);
        let left = problem.target().distance_to_expansion(&grid, &problem.target().values(&grid)?)?;
        prop_assert!(left.rkhs > 0.0 && left.rkhs < 0.005 * problem.target().norms().rkhs);
    }
}
