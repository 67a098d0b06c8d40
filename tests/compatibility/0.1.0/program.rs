//! A program written against this release.

use vvrkhs::itl::{Expectile, Loss, LossValue};
use vvrkhs::kernels::{CustomKernel, FeatureMap, Frequencies, LowRank, contract};
use vvrkhs::theory::{Assumptions, Bennett, Norm, RiskCertificate};
use vvrkhs::{
    Anchors, Context, CostClassification, Coupling, CurveRegression, Data, InfiniteTask, Kernel,
    KernelFamily, LevelSetEstimation, Matrix, MeanStage, Mercer, Model, ModelFile, MultiTaskRidge,
    OperatorKernel, QuantileRegression, Regulariser, Result, Route, Status, TaskCoupling,
    Validation,
};

use crate::compatibility::Release;

const NEW: [f64; 3] = [0.5, 3.0, 9.0];

fn rows() -> (Vec<f64>, Vec<f64>) {
    let x: Vec<f64> = (0..40).map(|i| f64::from(i) / 7.0).collect();
    let y = x.iter().map(|x| x.sin() + 0.3 * (999.0 * x * x).sin()).collect();
    (x, y)
}

#[test]
fn kernels() -> Result<()> {
    let release = Release::of(file!());
    let radial = Kernel::gaussian(1.0)? + Kernel::laplace([2.0])? + Kernel::matern32(0.7)?;
    let kernel = radial.clone() * Kernel::matern52(3.0)?.scaled(2.0)?
        + Kernel::rational_quadratic(1.0, 2.0)? * Kernel::periodic(0.5, 3.0)?
        + Kernel::linear() * Kernel::polynomial(2, 0.1, 1.0)?
        + Kernel::constant(0.5)? * Kernel::brownian()
        + Kernel::chi_squared(1.0)?.on_columns([0])?;
    release.keeps_answers("kernel", &kernel, |kernel| kernel.gram(&NEW, &NEW));

    let operator = OperatorKernel::sum([
        OperatorKernel::separable(Kernel::gaussian(1.0)?, TaskCoupling::mixed_effect(2, 0.5)?),
        OperatorKernel::diagonal([Kernel::linear(), Kernel::matern32(1.0)?])?,
        OperatorKernel::curl_free(2, 1.0)?,
        OperatorKernel::divergence_free(2, 2.0)?,
    ])?;
    release.keeps_answers("operator", &operator, |kernel| kernel.eval(&[0.0, 1.0], &[0.5, 0.2]));

    let map = FeatureMap::fourier(&radial, 1, 12, Frequencies::Sobol, 0)?;
    release.keeps_answers("features", &map, |map| map.transform(&NEW));
    release.keeps("anchors", &Anchors::sobol(4, &[(0.0, 1.0), (-1.0, 1.0)], 0)?);

    assert_eq!(LowRank::new().max_rank(2).factor(&kernel, &NEW)?.rank(), 2);
    assert_eq!(Mercer::new(&radial.into(), &NEW)?.eigenvalues().len(), 3);
    Ok(())
}

#[test]
fn ridge() -> Result<()> {
    let (release, (x, y)) = (Release::of(file!()), rows());
    let both = Matrix::from_fn(40, 2, |i, j| if i % 5 == j { f64::NAN } else { y[i] + j as f64 });
    let settings = MultiTaskRidge::new()
        .kernel(KernelFamily::Matern52)
        .length_scale(1.5)
        .coupling(Coupling::MixedEffect(0.8))
        .lambdas([1e-3, 1e-1])
        .validation(Validation::KFold(4))
        .route(Route::Nystrom)
        .rank(12)
        .updatable(true)
        .seed(1);
    release.keeps("ridge-settings", &settings);
    let context = Context::new().threads(1).memory(1 << 30);
    let model = settings.fit_with(Data::new(&x, &both).weights(&[2.0; 40]), &context)?;
    assert_eq!(model.report().status, Status::Converged);
    release.keeps("ridge-report", model.report());
    release.keeps_answers("ridge-model", &model, |model| {
        let updated = model.update(Data::new(&[7.0], &[[0.6, 1.6]]), &context)?;
        Ok([model.predict(&NEW)?, model.predict_std(&NEW)?, updated.predict(&NEW)?])
    });
    let bytes = ModelFile::new(model).to_bytes().unwrap();
    assert!(matches!(ModelFile::read(&bytes[..]).unwrap().model(), Model::Ridge(_)));
    Ok(())
}

#[test]
fn infinite_tasks() -> Result<()> {
    let (release, (x, y)) = (Release::of(file!()), rows());
    let settings = QuantileRegression::new().mean(MeanStage::new().warp(false)).lower_bound(-2.0);
    release.keeps("quantile-settings", &settings);
    let model = settings.fit(&x, &y)?;
    release.keeps("quantile-report", model.report());
    release.keeps_answers("quantile-model", &model, |model| {
        let numbers =
            [model.mean(&NEW)?, model.cdf(&NEW, &[0.0; 3])?, model.crps(&NEW, &[0.0; 3])?];
        Ok((model.predict(&NEW, &[0.01, 0.5])?, model.interval(&NEW, 0.9)?, numbers))
    });

    let settings = CostClassification::new().anchors(8).regulariser(Regulariser::Squared).rank(8);
    release.keeps("cost-settings", &settings);
    let model = settings.fit(&x, &y.iter().map(|&y| y > 0.0).collect::<Vec<_>>())?;
    release.keeps_answers("cost-model", &model, |model| {
        Ok((model.probability(&NEW)?, model.decide(&NEW, 0.5)?, model.theta_for_sensitivity(0.9)?))
    });

    let settings = LevelSetEstimation::new().anchors([0.1, 0.5]).cross_calibrate(false).rank(8);
    release.keeps("level-set-settings", &settings);
    release.keeps_answers("level-set-model", &settings.fit(&x)?, |model| {
        Ok((model.level(&NEW)?, model.is_outlier(&NEW, 0.1)?))
    });

    let model = InfiniteTask::new(Expectile).anchors(8).rank(8).fit(&x, &y)?;
    release.keeps_answers("task-model", &model, |model| model.predict(&NEW, &[0.2, 0.8]));

    let settings = CurveRegression::new(Anchors::midpoints(4, 0.0, 1.0)?).lambda(1e-3);
    release.keeps("curve-settings", &settings);
    let model = settings.fit(&x, &Matrix::from_fn(40, 4, |i, j| y[i] * j as f64))?;
    release.keeps_answers("curve-model", &model, |model| model.predict(&NEW, &[0.3]));
    Ok(())
}

#[test]
fn traits_that_users_implement() -> Result<()> {
    #[derive(Debug)]
    struct Cosine;
    impl CustomKernel for Cosine {
        fn eval(&self, x: &[f64], z: &[f64]) -> f64 {
            (x[0] - z[0]).cos()
        }
    }
    struct Shifted;
    impl Loss for Shifted {
        fn evaluate(&self, theta: &[f64], y: f64, u: f64, smoothing: f64) -> LossValue {
            LossValue::absolute(u - y - theta[0], smoothing)
        }
    }
    let (kernel, (x, y)) = (Kernel::custom(Cosine), rows());
    assert!(contract::check_kernel(&kernel, &NEW).is_ok());
    let h = InfiniteTask::new(Shifted).kernel(kernel).fit(&x, &y)?.predict(&[1.0], &[0.1, 0.9])?;
    assert!(h[(0, 0)] < h[(0, 1)]);
    Ok(())
}

#[test]
fn theory() -> Result<()> {
    let assumptions = Assumptions::new().samples(1000).tasks(4).kappa(1.0).output_bound(1.0);
    let assumptions = assumptions.smoothness(1.0).source_norm(1.0);
    Release::of(file!()).keeps_answers("assumptions", &assumptions, |assumptions| {
        let rate = assumptions.check()?;
        Ok([rate.lambda(), rate.bound(Norm::L2).value()])
    });
    assert!(Bennett::new(1.0, 0.1)?.tail(100, 0.1)? < 1.0);
    assert!(RiskCertificate::new(&[0.1, 0.3, 0.2], 1.0, 0.05)?.risk.value() > 0.2);
    Ok(())
}
