//! Tests an estimator of your own on problems whose truth is known.
//!
//! Run it with `cargo run -p vvrkhs-theory --features proptest-1 --example own_estimator`.

use proptest::prop_assert;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use vvrkhs_kernels::Matrix;
use vvrkhs_theory::known::strategies;

/// The estimator under test: the mean output of the √n nearest rows.
fn nearest_mean(x: &Matrix, y: &Matrix, at: &Matrix) -> Matrix {
    let mut order: Vec<usize> = (0..x.rows()).collect();
    order.sort_by(|&a, &b| x[(a, 0)].total_cmp(&x[(b, 0)]));
    let count = x.rows().isqrt();
    Matrix::from_fn(at.rows(), y.cols(), |query, task| {
        let place = order.partition_point(|&row| x[(row, 0)] < at[(query, 0)]);
        let first = place.saturating_sub(count / 2).min(x.rows() - count);
        order[first..first + count].iter().map(|&row| y[(row, task)]).sum::<f64>() / count as f64
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let config = Config {
        cases: 32,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new(config).run(&strategies::problems(4), |generator| {
        let problem = generator.generate()?;
        let error = |rows| {
            let (x, y) = problem.sample(rows, 0)?;
            problem.target().l2_distance(|at| Ok(nearest_mean(&x, &y, at)))
        };
        let (few, many) = (error(50)?, error(5000)?);
        println!("{} tasks: L² error {few:.3} from 50 rows, {many:.3} from 5,000", problem.tasks());
        prop_assert!(many < few, "more rows should help");
        Ok(())
    })?;
    Ok(())
}

#[test]
fn the_estimator_learns() {
    main().unwrap();
}
