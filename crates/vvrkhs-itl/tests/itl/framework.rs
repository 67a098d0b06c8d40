use vvrkhs_itl::{
    Anchors, Context, CurveRegression, Data, Expectile, InfiniteTask, Kernel, Loss, LossValue,
    Matrix, QuantileRegression, TaskModel,
};

use crate::{distance, fan, mean, normal, restored};

/// The squared distance from θ₀y + θ₁.
struct Affine;

impl Loss for Affine {
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, _: f64) -> LossValue {
        let miss = u - theta[0] * y - theta[1];
        LossValue::smooth(miss * miss, 2.0 * miss)
    }
}

#[test]
fn a_custom_loss_with_two_dimensions_of_theta_tunes_itself() {
    let x = normal(100, 1, 0);
    let task = InfiniteTask::new(Affine).anchors(Anchors::sobol(64, &[(0.0, 1.0); 2], 0).unwrap());
    let model = restored(&task.fit(&x, &x.mapped(|_, _, x| x.sin())).unwrap());
    let found = model.predict(&[0.7], &[[0.3, 0.6], [0.8, 0.2]]).unwrap();
    assert!(
        distance(found.as_slice(), &[0.3 * 0.7f64.sin() + 0.6, 0.8 * 0.7f64.sin() + 0.2]) < 0.01,
        "{found:?}"
    );
}

#[test]
fn expectiles_of_a_normal_target_are_found() {
    let (x, y) = (normal(2000, 1, 0), normal(2000, 1, 1).mapped(|_, _, e| 1000.0 + 50.0 * e));
    let found = InfiniteTask::new(Expectile)
        .fit(&x, &y)
        .unwrap()
        .predict(&[0.0], &[0.1, 0.5, 0.9])
        .unwrap();
    assert!(
        distance(found.as_slice(), &[-0.8616, 0.0, 0.8616].map(|e| 1000.0 + 50.0 * e)) < 4.0,
        "{found:?}"
    );
}

#[test]
fn warm_starts_save_evaluations() {
    let ((x, y), lambdas) = (fan(200, 0), [1e-2, 7e-3, 5e-3, 3e-3]);
    let task = InfiniteTask::new(vvrkhs_itl::Pinball).length_scale(1.0);
    let warm: usize = task
        .fit_path(Data::new(&x, &y), &lambdas, &Context::new())
        .unwrap()
        .iter()
        .map(|model| model.report().evaluations)
        .sum();
    let cold: usize = lambdas
        .iter()
        .map(|&lambda| task.clone().lambda(lambda).fit(&x, &y).unwrap().report().evaluations)
        .sum();
    assert!(warm < cold, "{warm} against {cold}");
}

#[test]
fn joint_quantiles_have_independent_and_parallel_curves_as_limits() {
    let ((x, y), levels) = (fan(80, 0), [0.2, 0.5, 0.8]);
    let plain =
        QuantileRegression::new().plain(true).length_scale(1.5).smoothing(0.05).tolerance(1e-10);
    let narrow = plain
        .clone()
        .anchors(levels)
        .theta_length_scale(1e-3)
        .lambda(1e-3 / 3.0)
        .fit(&x, &y)
        .unwrap();
    for level in levels {
        let alone = plain.clone().anchors([level]).lambda(1e-3).fit(&x, &y).unwrap();
        assert!(
            distance(
                narrow.predict(&x, &[level]).unwrap().as_slice(),
                alone.predict(&x, &[level]).unwrap().as_slice()
            ) < 2e-3
        );
    }
    let wide = QuantileRegression::new()
        .residual_stage(false)
        .anchors(levels)
        .theta_length_scale(1e6)
        .fit(&x, &y)
        .unwrap();
    let widths: Vec<f64> =
        wide.predict(&x, &[0.2, 0.8]).unwrap().iter_rows().map(|q| q[1] - q[0]).collect();
    assert!(widths[0] > 1.0 && distance(&widths, &[widths[0]; 80]) < 1e-6);
}

#[test]
fn a_measure_that_stresses_the_tails_still_gives_their_quantiles() {
    let ((x, y), (new_x, new_y)) = (fan(1000, 0), fan(5000, 1));
    let model = QuantileRegression::new()
        .anchors(Anchors::tails(32, 0.0, 1.0).unwrap())
        .fit(&x, &y)
        .unwrap();
    let above = mean(
        model
            .predict(&new_x, &[0.99])
            .unwrap()
            .as_slice()
            .iter()
            .zip(&new_y)
            .map(|(q, y)| f64::from(y > q)),
    );
    assert!((0.003..0.02).contains(&above), "{above}");
}

/// The squared loss on curves that are a fixed shape times y.
struct Shaped;

impl Loss for Shaped {
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, _: f64) -> LossValue {
        let miss = u - y * (3.0 * theta[0]).cos();
        LossValue::smooth(miss * miss, 2.0 * miss)
    }
}

#[test]
fn the_closed_form_for_curves_is_what_the_iterative_engine_finds() {
    let ((x, y), grid, between) =
        (fan(30, 0), Anchors::gauss_legendre(6, 0.0, 1.0).unwrap(), [0.1, 0.45, 0.93]);
    let (kernel, theta_kernel) = (Kernel::matern32(2.0).unwrap(), Kernel::gaussian(0.3).unwrap());
    let curves = Matrix::from_fn(30, 6, |i, j| y[i] * (3.0 * grid.points()[(j, 0)]).cos());
    let closed = CurveRegression::new(grid.clone())
        .plain(true)
        .kernel(kernel.clone())
        .theta_kernel(theta_kernel.clone())
        .lambda(1e-3);
    let iterated = InfiniteTask::new(Shaped)
        .plain(true)
        .anchors(grid)
        .kernel(kernel)
        .theta_kernel(theta_kernel)
        .lambda(1e-3)
        .tolerance(1e-13);
    let expected = iterated.fit(&x, &y).unwrap().predict(&x, &between).unwrap();
    assert!(
        distance(
            restored(&closed.fit(&x, &curves).unwrap()).predict(&x, &between).unwrap().as_slice(),
            expected.as_slice()
        ) < 1e-4
    );
}

/// The squared error less a constant, which moves no minimum.
struct Lowered(f64);

impl Loss for Lowered {
    fn evaluate(&self, _: &[f64], y: f64, u: f64, _: f64) -> LossValue {
        LossValue::smooth((u - y) * (u - y) - self.0, 2.0 * (u - y))
    }
}

#[test]
fn a_loss_below_zero_is_tuned_like_any_other() {
    let x = normal(120, 1, 0);
    let y = x.mapped(|_, _, x| (3.0 * x).sin());
    let model = InfiniteTask::new(Lowered(2.0)).anchors(4).fit(&x, &y).unwrap();
    let fitted = model.predict(&[-0.5, 0.5], &[0.5]).unwrap();
    assert!(distance(fitted.as_slice(), &[-1.5f64.sin(), 1.5f64.sin()]) < 0.05, "{fitted:?}");
}

#[test]
fn the_report_names_the_kernel_that_the_model_holds() {
    let (x, y) = fan(120, 0);
    let tuned = QuantileRegression::new();
    for settings in [tuned.clone().lambda(1e-3), tuned.kernel(Kernel::laplace(2.0).unwrap())] {
        let model = settings.fit(&x, &y).unwrap();
        let stored = serde_json::to_value(&model).unwrap();
        let raw: TaskModel =
            serde_json::from_value(stored["v3"]["law"]["curves"]["raw"].clone()).unwrap();
        assert_eq!(model.report().kernel, raw.kernel().to_string());
    }
}
