use proptest::prelude::*;
use vvrkhs_kernels::contract::{check_kernel, check_operator_kernel};
use vvrkhs_kernels::{
    CustomKernel, CustomOperatorKernel, Jet, Kernel, KernelFamily, Matrix, OperatorKernel,
    TaskCoupling,
};

use crate::{seeded, uniform};

fn leaves(scale: f64, d: usize) -> Vec<Kernel> {
    let each: Vec<f64> = (0..d).map(|c| scale * (1.0 + c as f64)).collect();
    let named = KernelFamily::ALL.iter().map(|f| f.member(each.clone().into(), &vec![0.5; d]));
    let direct = [
        Kernel::gaussian(scale),
        Kernel::rational_quadratic(scale, 0.7),
        Kernel::periodic(each.clone(), 1.3),
        Kernel::polynomial(4, 0.5, scale),
        Kernel::constant(scale),
        Kernel::chi_squared(scale),
        Ok(Kernel::linear()),
        Ok(Kernel::brownian()),
    ];
    named.chain(direct).map(Result::unwrap).collect()
}

#[derive(Debug)]
struct Rotating;

impl CustomOperatorKernel for Rotating {
    fn tasks(&self) -> usize {
        2
    }

    fn eval(&self, x: &[f64], z: &[f64], out: &mut [f64]) {
        let (sin, cos) = (x[0] - z[0]).sin_cos();
        out.copy_from_slice(&[cos, -sin, sin, cos]);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn every_kernel_and_composition_passes(n in 1..40usize, d in 1..5usize, scale in 0.4..3.0, seed: u64) {
        let (points, leaves) = (uniform(n, d, seed), leaves(scale, d));
        for (i, kernel) in leaves.iter().enumerate() {
            let other = leaves[(i + seed as usize % 97) % leaves.len()].clone();
            let last = Kernel::matern52(scale).unwrap().on_columns([d - 1]).unwrap();
            let composed = (kernel.clone() + last).scaled(0.3).unwrap() * other;
            prop_assert_eq!(check_kernel(kernel, &points), Ok(()), "{}", kernel);
            prop_assert_eq!(check_kernel(&composed, &points), Ok(()), "{}", composed);
        }
    }

    #[test]
    fn every_operator_kernel_passes(n in 1..20usize, m in 2..4usize, scale in 0.4..3.0, omega in 0.0..1.0, seed: u64) {
        let scalar = Kernel::matern32(scale).unwrap();
        let couplings = [
            TaskCoupling::identity(m),
            TaskCoupling::mixed_effect(m, omega),
            TaskCoupling::graph(&Matrix::from_fn(m, m, |i, j| f64::from(i.abs_diff(j) == 1)), 0.1),
            TaskCoupling::low_rank(&uniform(m, 1, seed), &vec![omega; m]),
            TaskCoupling::from_descriptors(&scalar, &uniform(m, 2, seed)),
        ];
        let mut kernels = Vec::from(couplings.map(|b| OperatorKernel::separable(scalar.clone(), b.unwrap())));
        kernels.extend([
            OperatorKernel::diagonal(&leaves(scale, m)[..m]),
            OperatorKernel::curl_free(m, scale),
            OperatorKernel::divergence_free(m, scale),
            OperatorKernel::dot_product(m, omega),
        ].map(Result::unwrap));
        kernels.push(OperatorKernel::sum(kernels.clone()).unwrap());
        kernels.push(OperatorKernel::custom(Rotating).unwrap());
        for kernel in kernels {
            prop_assert_eq!(check_operator_kernel(&kernel, &uniform(n, m, seed)), Ok(()), "{}", kernel);
        }
    }
}

#[test]
fn products_are_right_across_tile_edges() {
    check_kernel(&Kernel::matern32(0.5).unwrap(), &uniform(801, 2, 0)).unwrap();
}

/// A Gaussian kernel with the named property spoilt.
#[derive(Debug)]
struct Broken(&'static str);

impl CustomKernel for Broken {
    fn eval(&self, x: &[f64], z: &[f64]) -> f64 {
        match self.0 {
            "symmetry" => (x[0] - z[0]).exp(),
            "semidefiniteness" => (-(x[0] - z[0]).powi(4)).exp(),
            _ => (-(x[0] - z[0]).powi(2)).exp(),
        }
    }

    fn fill(&self, x: &Matrix, z: &Matrix, out: &mut [f64]) {
        let slip = if self.0 == "tiles" { 1e-6 } else { 0.0 };
        let tile = Matrix::from_fn(x.rows(), z.rows(), |i, j| self.eval(x.row(i), z.row(j)) + slip);
        out.copy_from_slice(tile.as_slice());
    }

    fn jet(&self, x: &[f64], z: &[f64], _: usize) -> Option<Jet> {
        (self.0 == "derivatives").then(|| Jet::new(self.eval(x, z), 0.0, 0.0, 0.0))
    }

    fn supremum(&self) -> Option<f64> {
        (self.0 == "bounds").then_some(0.5)
    }
}

#[test]
fn broken_kernels_fail_for_the_right_reason() {
    let points = uniform(20, 1, 3);
    check_kernel(&Kernel::custom(Broken("nothing")), &points).unwrap();
    for property in ["symmetry", "semidefiniteness", "tiles", "derivatives", "bounds"] {
        let violation = check_kernel(&Kernel::custom(Broken(property)), &points).unwrap_err();
        assert_eq!(violation.property, property);
    }
}

#[test]
fn saving_a_custom_kernel_is_a_named_error() {
    let error =
        serde_json::to_string(&(Kernel::linear() + Kernel::custom(Broken("x")))).unwrap_err();
    assert!(error.to_string().contains("Broken(\"x\") cannot be saved"), "{error}");
}
