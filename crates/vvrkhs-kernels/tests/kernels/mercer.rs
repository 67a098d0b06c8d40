use std::f64::consts::{PI, SQRT_2};

use vvrkhs_kernels::{Anchors, Context, Kernel, Matrix, Mercer, OperatorKernel, TaskCoupling};

use crate::{distance, uniform};

#[test]
fn brownian_eigenpairs_converge_to_the_closed_form() {
    let error = |n: usize, leading| {
        let grid = Anchors::midpoints(n, 0.0, 1.0).unwrap();
        let mercer =
            Mercer::with(&Kernel::brownian().into(), grid.points(), None, leading, &Context::new())
                .unwrap();
        assert!(mercer.residual() < 1e-10);
        let x = [0.123, 0.5, 0.987];
        let miss = |j: usize| {
            let frequency = (j as f64 + 0.5) * PI;
            let exact = Matrix::from_column(x.map(|x| SQRT_2 * (frequency * x).sin()).into());
            let value = mercer.eigenvalues()[j] * frequency * frequency;
            distance(&mercer.eigenfunction(j, &x).unwrap(), &exact) + (value - 1.0).abs()
        };
        (0..4).map(miss).sum::<f64>()
    };
    let (coarse, fine, leading) = (error(50, None), error(200, None), error(1000, Some(4)));
    assert!(
        fine < coarse / 8.0 && leading < fine / 8.0 && leading < 1e-4,
        "{coarse} {fine} {leading}"
    );
}

fn kernels() -> [OperatorKernel; 2] {
    let coupling = TaskCoupling::new(&[[2.0, -0.5], [-0.5, 1.0]]).unwrap();
    [
        OperatorKernel::separable(Kernel::laplace(1.0).unwrap(), coupling),
        OperatorKernel::divergence_free(2, 0.4).unwrap(),
    ]
}

#[test]
fn eigenfunctions_are_orthonormal_and_rebuild_the_kernel() {
    let x = uniform(12, 2, 0);
    let weights: Vec<f64> = (0..12).map(|i| f64::from(i) / 66.0).collect();
    for kernel in kernels() {
        let mercer = Mercer::with(&kernel, &x, Some(&weights), None, &Context::new()).unwrap();
        assert_eq!(mercer.eigenvalues().len(), 22);
        let phi: Vec<Matrix> = (0..22).map(|j| mercer.eigenfunction(j, &x).unwrap()).collect();
        let inner = Matrix::from_fn(22, 22, |a, b| {
            (0..24).map(|k| weights[k / 2] * phi[a].as_slice()[k] * phi[b].as_slice()[k]).sum()
        });
        assert!(distance(&inner, &Matrix::identity(22)) < 1e-9);

        let new = [0.3, 0.9];
        let rebuilt = mercer.expansion(x.row(5), &new, 22).unwrap();
        assert!(distance(&rebuilt, &kernel.eval(x.row(5), &new).unwrap()) < 1e-9);
        let missed = |i: usize| {
            let (whole, part) = (
                kernel.eval(x.row(i), x.row(i)).unwrap(),
                mercer.expansion(x.row(i), x.row(i), 5).unwrap(),
            );
            weights[i] * (0..2).map(|t| whole[(t, t)] - part[(t, t)]).sum::<f64>()
        };
        assert!(((0..12).map(missed).sum::<f64>() - mercer.truncation_error(5)).abs() < 1e-9);
        assert!(distance(&mercer.project(&phi[3], 4).unwrap(), &phi[3]) < 1e-9);
        assert!(distance(&mercer.project(&phi[3], 3).unwrap(), &Matrix::zeros(12, 2)) < 1e-9);
    }
}

#[test]
fn powers_and_norms_agree_with_the_gram_matrix() {
    let (x, c) = (uniform(10, 2, 1), uniform(10, 2, 2));
    for kernel in kernels() {
        let (mercer, f) =
            (Mercer::new(&kernel, &x).unwrap(), kernel.gram(&x).unwrap().apply(&c).unwrap());
        let twice = mercer.power(0.5, &mercer.power(0.5, &c).unwrap()).unwrap();
        assert!(distance(&twice, &f.mapped(|_, _, v| v / 10.0)) < 1e-10);
        let square: f64 = f.as_slice().iter().zip(c.as_slice()).map(|(f, c)| f * c).sum();
        assert!((mercer.rkhs_norm(&f).unwrap() - square.sqrt()).abs() < 1e-8);
    }
}

#[test]
fn leading_pairs_survive_degenerate_kernels() {
    let x = uniform(400, 1, 0);
    for (value, expected) in [(0.0, 0), (3.0, 1)] {
        let mercer = Mercer::with(
            &Kernel::constant(value).unwrap().into(),
            &x,
            None,
            Some(5),
            &Context::new(),
        )
        .unwrap();
        assert_eq!(mercer.eigenvalues().len(), expected);
        assert!((mercer.effective_dimension(1.0).unwrap() - value / (value + 1.0)).abs() < 1e-10);
    }
}
