//! How the default fits use memory, threads and their rows.

use std::sync::atomic::{AtomicUsize, Ordering};

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::kernels::{Observer, Progress};
use vvrkhs::{
    Context, CostClassification, Data, Error, Matrix, MultiTaskRidge, QuantileRegression, Result,
    Validation,
};

fn sine(rows: usize, columns: usize) -> (Matrix, Vec<f64>) {
    let mut random = Random::new(0);
    let x = Matrix::from_fn(rows, columns, |_, _| 6.0 * random.uniform());
    let y = x.iter_rows().map(|x| x[0].sin() + 0.3 * random.normal()).collect();
    (x, y)
}

fn largest_gap(a: &Matrix, b: &Matrix) -> f64 {
    a.as_slice().iter().zip(b.as_slice()).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

#[test]
fn the_budget_sets_the_rows_in_the_cells_and_one_too_small_is_refused() -> Result<()> {
    let fit = |(x, y): &(Matrix, Vec<f64>), bytes| {
        MultiTaskRidge::new().fit_with(Data::new(x, y), &Context::new().memory(bytes))
    };
    // A row of two columns takes 800 bytes, and a cell has about 128.
    for (bytes, cells) in [(1_024_000, " 10 cells"), (2_048_000, " 20 cells")] {
        let described = fit(&sine(5000, 2), bytes)?.report().kernel.clone();
        assert!(described.contains(cells), "{described}");
    }
    assert!(matches!(fit(&sine(1000, 600), 20_000_000), Err(Error::Memory { .. })));
    Ok(())
}

#[test]
fn any_number_of_threads_gives_the_same_model() -> Result<()> {
    let (x, y) = sine(1200, 3);
    let fit = |threads| {
        MultiTaskRidge::new()
            .fit_with(Data::new(&x, &y), &Context::new().threads(threads))?
            .predict(&x)
    };
    assert!(largest_gap(&fit(1)?, &fit(5)?) < 1e-4);
    Ok(())
}

#[test]
fn rows_past_the_sample_keep_their_groups() -> Result<()> {
    // The groups' effects dwarf the noise, so rows of an unknown group would say next to nothing of the function.
    let (x, mut y) = sine(40_000, 1);
    let groups = Vec::from_iter((0..40_000).map(|row| 1000 + row % 20 * 7));
    y.iter_mut().enumerate().for_each(|(row, y)| *y += 2.0 * ((row % 20) as f64 - 9.5));
    let model = MultiTaskRidge::new()
        .fit_with(Data::new(&x, &y).groups(&groups), &Context::new().memory(700_000))?;
    let grid = Matrix::from_fn(50, 1, |i, _| 0.1 + 0.115 * i as f64);
    let misses = model.predict(&grid)?.mapped(|i, _, mean| mean - grid[(i, 0)].sin()).into_vec();
    let (_, deviation) = vvrkhs::kernels::internal::stats::moments(&misses, &[1.0; 50]);
    // The thousand rows of the sample alone would miss by about 0.03.
    assert!(deviation < 0.015, "{deviation}");
    Ok(())
}

#[test]
fn forward_validation_goes_by_the_time_and_not_by_the_order_of_the_rows() -> Result<()> {
    let ((_, y), order) = (sine(300, 1), Random::new(1).permutation(300));
    let x = Matrix::from_fn(300, 1, |i, _| i as f64);
    let fit = |x: &Matrix, y: &[f64]| {
        QuantileRegression::new()
            .validation(Validation::Forward(2))
            .fit_with(Data::new(x, y).time(0), &Context::new())
    };
    let (sorted, shuffled) =
        (fit(&x, &y)?, fit(&x.select_rows(&order), &Vec::from_iter(order.iter().map(|&i| y[i])))?);
    assert!(sorted.report().held_out.as_ref().is_some_and(|held_out| held_out.forward));
    assert_eq!(sorted.report(), shuffled.report());
    Ok(())
}

#[test]
fn the_report_scores_a_held_out_row_however_far_its_input() -> Result<()> {
    // Each of the five folds is tested. The far row's target is 100 off, and nothing else is.
    let (mut x, mut y) = sine(100, 1);
    (x[(0, 0)], y[0]) = (1e4, 100.0);
    let rmse = MultiTaskRidge::new().fit(&x, &y)?.report().validation_rmse[0].unwrap();
    assert!(rmse > 5.0, "{rmse}");
    Ok(())
}

#[test]
fn leaving_one_out_takes_the_quantiles_no_more_steps_than_the_default() -> Result<()> {
    struct Steps(AtomicUsize);
    impl Observer for Steps {
        fn progress(&self, _: &Progress) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }
    let (x, y) = sine(200, 2);
    let steps = |settings: QuantileRegression| {
        let steps = Steps(AtomicUsize::new(0));
        settings.fit_with(Data::new(&x, &y), &Context::new().observer(&steps))?;
        Ok::<_, Error>(steps.0.into_inner())
    };
    let usual = steps(QuantileRegression::new())?;
    assert!(
        usual > 0 && steps(QuantileRegression::new().validation(Validation::LeaveOneOut))? <= usual
    );
    Ok(())
}

#[test]
fn one_outcome_for_each_group_is_learned_from_the_inputs() -> Result<()> {
    let (mut random, groups) = (Random::new(0), Vec::from_iter((0..400).map(|row| row / 20)));
    let y = Vec::from_iter(groups.iter().map(|group| (group % 2) as f64));
    let x = Vec::from_iter(y.iter().map(|y| 2.0 * y - 1.0 + 0.7 * random.normal()));
    let (data, context) = (Data::new(&x, &y).groups(&groups), Context::new());
    let means = MultiTaskRidge::new().fit_with(data, &context)?.predict(&[-1.0, 1.0])?.into_vec();
    // The true probabilities are 0.017 and 0.983.
    for found in
        [means, CostClassification::new().fit_with(data, &context)?.probability(&[-1.0, 1.0])?]
    {
        assert!(found[0] < 0.1 && found[1] > 0.9, "{found:?}");
    }
    Ok(())
}

#[test]
fn a_tiny_table_of_two_groups_is_answered_on_the_scale_of_its_targets() -> Result<()> {
    let (x, y) = (
        [[1.469, -0.158], [0.529, -0.481], [1.241, -0.701], [-0.633, 0.138]],
        [0.456, 0.364, 0.462, -0.708],
    );
    let model =
        MultiTaskRidge::new().fit_with(Data::new(&x, &y).groups(&[0, 1, 0, 1]), &Context::new())?;
    assert!(model.predict(&x)?.as_slice().iter().all(|mean| mean.abs() < 1.5));
    Ok(())
}
