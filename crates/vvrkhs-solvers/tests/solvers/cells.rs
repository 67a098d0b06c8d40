//! The default process, which is solved in cells, against one dense solve with the same prior.

use vvrkhs_solvers::internal::{Holdout, Intake, ProcessSettings, Regressor, Response};
use vvrkhs_solvers::kernels::internal::cholesky::Cholesky;
use vvrkhs_solvers::kernels::internal::linalg;
use vvrkhs_solvers::kernels::internal::random::Random;
use vvrkhs_solvers::{Context, Data, Kernel, Matrix, MultiTaskRidge, Result, Validation};

fn waves(rows: usize, seed: u64) -> (Matrix, Vec<f64>) {
    let mut random = Random::new(seed);
    let x = Matrix::from_fn(rows, 2, |_, _| 10.0 * random.uniform());
    let y = x.iter_rows().map(|x| (2.5 * x[0]).sin() * (2.0 * x[1]).cos() + 0.1 * random.normal());
    let y = y.collect();
    (x, y)
}

fn rms(differences: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = differences.len() as f64;
    (differences.map(|difference| difference * difference).sum::<f64>() / count).sqrt()
}

#[test]
fn means_and_held_out_answers_are_those_of_a_dense_solve() -> Result<()> {
    let ((x, y), (new, _), context) = (waves(1300, 0), waves(200, 1), Context::new());
    let mut rows = Intake::tasks().read(Data::new(&x, &y), &context)?;
    rows.keeps_rows = true;
    let (sample, holdout) = (&rows.sample, Holdout::new(Validation::Holdout, &rows.sample, 0)?);
    let settings = ProcessSettings {
        start: Some(Kernel::matern52(0.8)?.fixed()),
        lambda: Some(2e-5),
        warps_target: false,
        ..ProcessSettings::new(Response::Gaussian, 0)
    };
    let fit = settings.fit(&rows, &holdout, &context)?;
    assert!(fit.process.describe().contains("10 cells"), "{}", fit.process.describe());

    // The constant has a prior variance of 9.
    let (noise, target) = (fit.process.noise(), fit.process.target());
    let prior =
        |x: &Matrix| fit.process.kernel().gram(x, &sample.x).map(|k| k.mapped(|_, _, k| k + 9.0));
    let factor =
        Cholesky::new(prior(&sample.x)?.mapped(|i, j, k| k + noise * f64::from(i == j))).unwrap();
    let (y, precision) = (sample.y.mapped(|_, _, y| target.forward(y)), factor.inverse());
    let alphas = factor.solve(y.clone());

    let (found, exact) =
        (fit.process.at(new.view())?, linalg::product(prior(&new)?.mat(), alphas.mat()));
    let gap = rms(found.means.iter().zip(exact.as_slice()).map(|(found, exact)| found - exact));
    assert!(gap < 0.05 * noise.sqrt(), "{gap} beside {}", noise.sqrt());
    let miss = |i: usize| fit.held_out.means[i] - (y[(i, 0)] - alphas[(i, 0)] / precision[(i, i)]);
    let gap = rms(holdout.rows(sample).into_iter().map(miss));
    assert!(gap < 0.1 * noise.sqrt(), "{gap} beside {}", noise.sqrt());
    Ok(())
}

#[test]
fn answers_are_continuous_across_cells_and_the_same_in_any_batch() -> Result<()> {
    let (x, y) = waves(1500, 2);
    let model = MultiTaskRidge::new().fit(&x, &y)?;
    let line = Matrix::from_fn(20_000, 2, |i, c| i as f64 / 2000.0 * [1.0, 0.9][c]);
    for all in [model.predict(&line)?, model.predict_std(&line)?] {
        // A jump would stand out in the second differences, which a slope leaves near 0.
        let bends =
            all.as_slice().windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).abs());
        let largest = bends.fold(0.0, f64::max);
        assert!(largest < 1e-3, "{largest}");
    }
    for row in [0, 777, 12_345] {
        let (alone, all) =
            (line.select_rows(&[row]), line.select_rows(&Vec::from_iter(row..row + 300)));
        assert!((model.predict(&alone)?[(0, 0)] - model.predict(&all)?[(0, 0)]).abs() < 1e-12);
        assert!(
            (model.predict_std(&alone)?[(0, 0)] - model.predict_std(&all)?[(0, 0)]).abs() < 1e-12
        );
    }
    Ok(())
}
