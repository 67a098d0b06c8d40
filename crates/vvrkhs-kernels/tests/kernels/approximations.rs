use vvrkhs_kernels::{
    Context, Error, FeatureMap, Frequencies, Kernel, LowRank, Matrix, OperatorKernel, TaskCoupling,
};

use crate::{distance, outer, uniform};

#[test]
fn the_factor_converges_and_reports_its_true_error() {
    let x = uniform(300, 2, 0);
    for kernel in [Kernel::gaussian(0.7).unwrap(), Kernel::laplace(1.0).unwrap()] {
        let gram = kernel.gram(&x, &x).unwrap();
        let mut previous = f64::INFINITY;
        for rank in [5, 40, 300] {
            let factor = LowRank::new().tolerance(0.0).max_rank(rank).factor(&kernel, &x).unwrap();
            let rebuilt = outer(factor.features());
            let missing = (0..300).map(|i| gram[(i, i)] - rebuilt[(i, i)]).sum::<f64>() / 300.0;
            assert!((missing - factor.error()).abs() < 1e-11 && factor.rank() <= rank);
            assert!(distance(&rebuilt, &gram) < previous);
            previous = distance(&rebuilt, &gram);
        }
        assert!(previous < 1e-10, "{kernel}: {previous}");
    }
}

#[test]
fn a_factor_of_nearly_full_rank_is_exact_even_with_repeated_rows() {
    let (kernel, distinct) = (Kernel::laplace(1.0).unwrap(), uniform(700, 3, 0));
    for x in [distinct.select_rows(&Vec::from_iter((0..750).map(|i| i % 700))), distinct] {
        let factor = LowRank::new().factor(&kernel, &x).unwrap();
        assert_eq!(factor.rank(), 700);
        assert!(distance(&outer(factor.features()), &kernel.gram(&x, &x).unwrap()) < 1e-12);
    }
}

#[test]
fn the_factor_stops_at_the_true_rank_and_at_the_budget() {
    let x = uniform(500, 3, 1);
    let exact = LowRank::new().tolerance(0.0);
    assert_eq!(exact.factor(&Kernel::linear(), &x).unwrap().rank(), 3);
    assert_eq!(exact.factor(&Kernel::linear(), &Matrix::zeros(9, 2)).unwrap().rank(), 0);
    let refused = exact.factor_with(
        &Kernel::laplace(1.0).unwrap(),
        &x,
        None,
        &Context::new().memory(500_000),
    );
    assert!(matches!(refused, Err(Error::Memory { .. })));
}

#[test]
fn fourier_features_converge_to_every_kernel_they_support() {
    let x = uniform(8, 2, 2);
    let radial = [
        Kernel::gaussian([0.8, 1.5]),
        Kernel::laplace(1.0),
        Kernel::matern32(1.0),
        Kernel::rational_quadratic(1.0, 0.7),
        Kernel::matern52(1.0)
            .and_then(|k| Ok(k.on_columns([1])?.scaled(0.5)? + Kernel::constant(0.3)?)),
    ];
    let mut kernels: Vec<OperatorKernel> = radial.map(|kernel| kernel.unwrap().into()).into();
    kernels.extend([
        OperatorKernel::separable(
            Kernel::gaussian(1.0).unwrap(),
            TaskCoupling::mixed_effect(2, 0.6).unwrap(),
        ),
        OperatorKernel::curl_free(2, 1.3).unwrap(),
        OperatorKernel::divergence_free(2, 1.3).unwrap(),
    ]);
    for kernel in kernels {
        let error = |count, frequencies| {
            let map = FeatureMap::operator_fourier(&kernel, 2, count, frequencies, 5).unwrap();
            distance(
                &outer(&map.transform(&x).unwrap()),
                &kernel.gram(&x).unwrap().to_dense().unwrap(),
            )
        };
        let (few, many, even) = (
            error(32, Frequencies::Random),
            error(8192, Frequencies::Random),
            error(8192, Frequencies::Sobol),
        );
        assert!(many < few && many < 0.06 && even < 0.015, "{kernel}: {few}, {many}, {even}");
    }
    assert!(FeatureMap::fourier(&Kernel::linear(), 2, 8, Frequencies::Random, 0).is_err());
}

#[test]
fn laplace_features_have_cauchy_frequencies_and_ignore_their_batch() {
    let (kernel, x) = (Kernel::laplace(1.0).unwrap(), uniform(40, 3, 4));
    let map = FeatureMap::fourier(&kernel, 3, 4000, Frequencies::Random, 0).unwrap();
    let stored = serde_json::to_value(&map).unwrap();
    let frequencies: Matrix =
        serde_json::from_value(stored["fourier"]["frequencies"][0].clone()).unwrap();
    // Of 2,000 Cauchy draws, 127 are expected beyond ±10, and none beyond ±10⁶.
    let beyond = |bound: f64| frequencies.iter_rows().filter(|row| row[0].abs() > bound).count();
    assert!((95..160).contains(&beyond(10.0)) && beyond(1e6) == 0, "{}", beyond(10.0));
    let alone = map.transform(&x.select_rows(&[7])).unwrap();
    assert!(distance(&alone, &map.transform(&x).unwrap().select_rows(&[7])) < 1e-10);
}
