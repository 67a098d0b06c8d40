use vvrkhs_kernels::{Kernel, Matrix, OperatorKernel, TaskCoupling};
use vvrkhs_theory::known::{Generator, Problem};
use vvrkhs_theory::{EstimateReport, Estimates};

use crate::{assert_close, assert_refused, assert_within};

fn estimated(problem: &Problem, rows: usize) -> Estimates {
    let (x, y) = problem.sample(rows, 0).unwrap();
    Estimates::new(problem.kernel(), &x, &y).unwrap()
}

fn report(kernel: &OperatorKernel, x: &Matrix, y: &Matrix) -> EstimateReport {
    Estimates::new(kernel, x, y).unwrap().report(None, 0.05).unwrap()
}

#[test]
fn the_constants_of_a_known_problem_are_recovered() {
    let problem = Generator::new().tasks(3).noise(0.1).generate().unwrap();
    let estimates = estimated(&problem, 3000);
    let (found, truth) = (
        estimates.report(Some(0.01), 0.05).unwrap(),
        problem.learning_rate(3000, 0.05).unwrap().report(),
    );
    assert_eq!((found.paper.samples, found.paper.tasks, found.paper.smoothness), (3000, 3, 1.0));
    assert_within(found.paper.output_bound, truth.output_bound, 0.03);
    assert_within(found.paper.source_norm, truth.source_norm, 0.15);
    assert_within(estimates.lambda(), truth.lambda, 0.15);
    assert_within(found.noise_variance, 0.01 / 3.0, 0.1);
    assert_within(found.noise_bound, 0.1 * 3f64.sqrt(), 0.1);
    assert_within(
        found.model.unwrap().effective_dimension,
        problem.effective_dimension(0.01).unwrap(),
        0.03,
    );
    assert_within(found.sharp.l2.trivial(), problem.target().norms().l2, 0.05);
    assert_within(found.paper.rkhs.trivial(), problem.target().norms().rkhs, 0.05);
    assert_within(
        found.sharp.l2.value(),
        problem.sharp_rate(3000, 0.05).unwrap().best().l2.value(),
        0.15,
    );
}

/// Coefficients of size σ^r/j put f_ρ at the edge of smoothness r + ¼: σ^(−¼) grows as √j.
#[test]
fn a_rougher_target_gets_a_smaller_r() {
    for (r, edge) in [(0.5, 0.75), (0.65, 0.9)] {
        let generator = Generator::new().tasks(4).smoothness(r).noise(0.003).highest_frequency(512);
        let found = estimated(&generator.generate().unwrap(), 400).report(None, 0.05).unwrap();
        assert_within(found.paper.smoothness, edge, 0.08);
    }
}

#[test]
fn a_truth_that_is_rougher_than_the_kernel_gets_its_own_r_in_the_sharper_bound() {
    let generator = Generator::new().tasks(4).smoothness(0.05).noise(0.003).highest_frequency(512);
    let found = estimated(&generator.generate().unwrap(), 400).report(None, 0.05).unwrap();
    assert!(found.sharp_smoothness <= 0.5 && found.paper.smoothness == 0.55, "{found}");
    assert!(found.sharp.l2.value().is_finite());
}

#[test]
fn visibly_false_assumptions_are_pointed_out() {
    let x = Matrix::from_fn(200, 1, |i, _| i as f64 / 200.0);
    let step = Matrix::from_fn(200, 1, |i, _| f64::from(i > 90));
    let caveats = |kernel: Kernel, y: &Matrix| report(&kernel.into(), &x, y).caveats.join("; ");
    assert!(caveats(Kernel::gaussian(0.2).unwrap(), &step).contains("rough"));
    assert_eq!(caveats(Kernel::laplace(1.0).unwrap(), &x.mapped(|_, _, x| (5.0 * x).sin())), "");
    let linear = caveats(Kernel::linear(), &x);
    assert!(linear.contains("not universal") && linear.contains("supremum"));
}

#[test]
fn the_form_of_the_kernel_and_the_unit_of_the_outputs_do_not_matter() {
    let (x, y) = Generator::new().tasks(2).generate().unwrap().sample(80, 0).unwrap();
    let largest_input = x.as_slice().iter().copied().fold(0.0, f64::max);
    let bounded = Kernel::matern32(0.5).unwrap();
    for (scalar, supremum) in [(bounded, 1.0), (Kernel::brownian(), largest_input)] {
        let scalar = scalar.scaled(9.0).unwrap();
        let separable =
            OperatorKernel::separable(scalar.clone(), TaskCoupling::identity(2).unwrap());
        let expected = report(&separable, &x, &y);
        assert_close(expected.paper.kappa, 3.0 * supremum.sqrt());
        // With B = I, k² = κ² and F = √2 κ².
        let by_hand = vvrkhs_theory::SharpAssumptions::new()
            .samples(80)
            .operator_norm(9.0 * supremum)
            .frobenius_norm(9.0 * supremum * 2f64.sqrt())
            .noise_bound(expected.noise_bound)
            .noise_variance(expected.noise_variance)
            .smoothness(expected.paper.smoothness)
            .source_norm(expected.paper.source_norm)
            .eigenvalues(
                vvrkhs_kernels::Mercer::new(&separable, &x).unwrap().eigenvalues().to_vec(),
            );
        assert_close(expected.sharp.l2.value(), by_hand.check().unwrap().best().l2.value());

        let diagonal = OperatorKernel::diagonal([scalar.clone(), scalar]).unwrap();
        let found = report(&diagonal, &x, &y.mapped(|_, _, y| 1e6 * y));
        assert_within(found.paper.lambda, expected.paper.lambda, 1e-6);
        assert_within(found.sharp.l2.value(), 1e6 * expected.sharp.l2.value(), 1e-6);
    }
}

#[test]
fn the_report_and_the_curves_agree_and_are_labelled() {
    let estimates = estimated(&Generator::new().generate().unwrap(), 100);
    let (report, curves) =
        (estimates.report(Some(1e-6), 0.05).unwrap(), estimates.curves(0.05).unwrap());
    let json = serde_json::to_value(&report).unwrap();
    assert_eq!(
        (&json["lambda"], &json["l2"]["kind"]),
        (&estimates.lambda().into(), &"estimate".into())
    );
    assert!(
        json["rkhs_bound"].is_f64()
            && json["l2_bound"].is_f64()
            && json["model"]["sharp_l2"]["value"].is_null()
    );
    assert!(!report.to_string().contains("(guarantee"));

    let least =
        curves.against_lambda.iter().filter_map(|point| point.sharp).fold(f64::INFINITY, f64::min);
    assert_within(least, report.sharp.l2.value(), 0.01);
    let here = curves.against_samples.iter().find(|point| point.x == 100.0).unwrap();
    assert_eq!((here.paper, here.sharp), (report.paper.l2_bound, Some(report.sharp.l2.value())));
}

#[test]
fn degenerate_data_give_numbers_or_a_named_error() {
    let kernel = OperatorKernel::from(Kernel::gaussian(1.0).unwrap());
    let estimate = |x: &[f64], y: &[f64]| Estimates::new(&kernel, x, y);
    for (x, y) in [([0.0, 0.0], [1.0, -1.0]), ([0.0, 0.0], [2.0, 2.0]), ([0.0, 1e9], [1e-20, 0.0])]
    {
        let estimates = estimate(&x, &y).unwrap();
        let report = estimates.report(Some(0.1), 0.05).unwrap();
        assert!(estimates.lambda().is_normal() && report.sharp.l2.value().is_normal());
        estimates.curves(0.05).unwrap();
    }
    assert_refused(estimate(&[0.0], &[1.0]), &["rows", "at least 2"]);
    assert_refused(estimate(&[0.0, 1.0], &[1.0]), &["rows of y"]);
    assert_refused(estimate(&[0.0, 1.0], &[0.0, 0.0]), &["largest absolute output"]);
    assert_refused(estimate(&[0.0, 1.0], &[1.0, f64::NAN]), &["row 1", "every output observed"]);
    assert_refused(estimate(&[f64::INFINITY, 1.0], &[1.0, 2.0]), &["x has inf"]);
    assert_refused(
        Estimates::new(&Kernel::linear().into(), &[0.0, 0.0][..], &[1.0, 2.0][..]),
        &["trace"],
    );
}
