use vvrkhs_kernels::internal::{ParameterKind, Warp};
use vvrkhs_kernels::{Kernel, Result};

use crate::{distance, uniform};

fn composed() -> Result<Kernel> {
    let season = Kernel::periodic([0.8, 1.1], 1.3)? * Kernel::matern52(2.0)?.on_columns([1])?;
    let warps = vec![Warp::Asinh { origin: 1.0, scale: 0.5 }; 2];
    Ok(season.scaled(0.7)?
        + Kernel::laplace([1.0, 3.0])?.warped(warps)? * (Kernel::linear() + Kernel::constant(0.4)?)
        + Kernel::rational_quadratic(0.6, 2.0)?
        + Kernel::gaussian(0.5)?.scaled(0.0)?
        + Kernel::matern32(0.9)?.scaled(2.0)?.fixed())
}

#[test]
fn the_gradient_matches_finite_differences() -> Result<()> {
    let (kernel, x, g) = (composed()?.with_variances(), uniform(19, 2, 0), uniform(19, 19, 1));
    let logs: Vec<f64> = kernel.parameters().iter().map(|parameter| parameter.log_value).collect();
    let gradient = kernel.parameter_gradient(&x, &g);
    assert_eq!(gradient.len(), logs.len());
    for (k, slope) in gradient.into_iter().enumerate() {
        let at = |step: f64| -> Result<f64> {
            let mut logs = logs.clone();
            logs[k] += step;
            let gram = kernel.with_parameters(&logs)?.gram(&x, &x)?;
            Ok(gram.as_slice().iter().zip(g.as_slice()).map(|(k, g)| k * g).sum())
        };
        let expected = (at(1e-5)? - at(-1e-5)?) / 2e-5;
        assert!((slope - expected).abs() < 1e-6, "parameter {k}: {slope} and {expected}");
    }
    Ok(())
}

#[test]
fn what_is_fixed_stays_as_it_was_set() -> Result<()> {
    let (set, x) = (Kernel::periodic(0.5, 7.0)?, uniform(6, 1, 2));
    let kernel = (set.clone().fixed() + Kernel::gaussian(1.0)?).with_variances();
    let kinds: Vec<_> = kernel.parameters().iter().map(|parameter| parameter.kind).collect();
    assert_eq!(kinds, [ParameterKind::Variance, ParameterKind::LengthScale]);
    let moved = kernel.with_parameters(&[3f64.ln(), 2f64.ln()])?;
    let expected = set + Kernel::gaussian(2.0)?.scaled(3.0)?;
    assert!(distance(&moved.gram(&x, &x)?, &expected.gram(&x, &x)?) < 1e-14);
    assert!(!moved.has_embedding());
    assert!(
        kernel.with_parameters(&[0.0]).is_err() && kernel.with_parameters(&[0.0, 1e3]).is_err()
    );
    vvrkhs_kernels::contract::check_kernel(&moved, &x).unwrap();
    Ok(())
}
