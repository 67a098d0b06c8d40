use vvrkhs_kernels::Anchors;

fn integral(anchors: &Anchors, f: impl Fn(&[f64]) -> f64) -> f64 {
    anchors.points().iter_rows().zip(anchors.weights()).map(|(theta, w)| w * f(theta)).sum()
}

#[test]
fn rules_integrate_as_accurately_as_they_should() {
    let legendre = Anchors::gauss_legendre(5, 0.0, 2.0).unwrap();
    assert!((integral(&legendre, |t| t[0].powi(9)) - 51.2).abs() < 1e-11);
    assert_eq!(Anchors::midpoints(2, -1.0, 1.0).unwrap().points().as_slice(), [-0.5, 0.5]);
    let arcsine = Anchors::tails(8, 0.0, 1.0).unwrap();
    assert!((integral(&arcsine, |t| t[0] * t[0]) - 0.375).abs() < 1e-14);
    let sobol = Anchors::sobol(1024, &[(0.0, 1.0), (0.0, 2.0)], 7).unwrap();
    assert!((integral(&sobol, |t| t[0] * t[1]) - 0.5).abs() < 3e-4);
    let tilted = legendre.with_density(|t| t[0]).unwrap();
    assert!((integral(&tilted, |t| t[0]) - 4.0 / 3.0).abs() < 1e-13);
}

#[test]
fn sobol_points_stay_inside_and_within_the_generators_limits() {
    let all = Anchors::sobol(65_536, &[(0.0, 1.0)], 0).unwrap();
    assert!(all.points().as_slice().iter().all(|&t| t > 0.0 && t < 1.0));
    assert!(Anchors::sobol(65_537, &[(0.0, 1.0)], 0).is_err());
    assert!(Anchors::sobol(4, &[(0.0, 1.0); 257], 0).is_err());
}
