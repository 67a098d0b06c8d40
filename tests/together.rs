//! Several outputs and several classes.

use vvrkhs::kernels::internal::cholesky::Cholesky;
use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{
    CostClassification, Coupling, Data, Kernel, Matrix, MultiTaskRidge, OperatorKernel,
    QuantileRegression, TaskCoupling, Uncertainty, Validation,
};

use crate::synthetic::{draw, mean, rmse};

/// It needs no second fit for its report.
fn ridge() -> MultiTaskRidge {
    MultiTaskRidge::new().validation(Validation::LeaveOneOut)
}

#[test]
fn unrelated_outputs_are_no_worse_together() {
    let mut random = Random::new(0);
    let [x, new] =
        [200, 300].map(|rows| Matrix::from_fn(rows, 4, |_, _| 4.0 * random.uniform() - 2.0));
    let truth = |x: &Matrix| {
        x.mapped(|_, j, x| [(3.0 * x).sin(), (3.0 * x).cos(), x * x, (2.0 * x).sin()][j])
    };
    let y = truth(&x).mapped(|_, _, f| f + 0.1 * random.normal());
    let together = ridge().fit(&x, &y).unwrap().predict(&new).unwrap();
    let apart =
        ridge().coupling(Coupling::MixedEffect(0.0)).fit(&x, &y).unwrap().predict(&new).unwrap();
    for j in 0..4 {
        let [together, apart] =
            [&together, &apart].map(|found| rmse(&found.column(j), &truth(&new).column(j)));
        assert!(together < 1.05 * apart && apart < 0.07, "output {j}: {together} and {apart}");
    }
}

#[test]
fn related_outputs_with_gaps_gain_from_each_other() {
    let mut random = Random::new(1);
    let [x, new] = [60, 200].map(|rows| Matrix::from_fn(rows, 2, |_, _| random.uniform()));
    let truth = |x: &Matrix| {
        Matrix::from_fn(x.rows(), 10, |i, j| {
            (1.0 + j as f64 / 10.0) * (6.0 * x[(i, 0)]).sin() * (3.0 * x[(i, 1)]).cos()
        })
    };
    let y =
        truth(&x).mapped(
            |_, _, f| if random.uniform() < 0.1 { f64::NAN } else { f + 0.4 * random.normal() },
        );
    let [together, apart] = [ridge(), ridge().coupling(Coupling::MixedEffect(0.0))].map(|ridge| {
        rmse(ridge.fit(&x, &y).unwrap().predict(&new).unwrap().as_slice(), truth(&new).as_slice())
    });
    assert!(together < 0.7 * apart, "{together} and {apart}");
}

#[test]
fn an_output_follows_a_related_one_where_it_was_never_seen() {
    let mut random = Random::new(2);
    let x = Matrix::from_fn(60, 1, |i, _| i as f64 / 5.0);
    let truth = |x: f64| [x.sin(), 1.0 - 2.0 * x.sin() + 0.05 * x, 3.0 * x.sin()];
    let y = Matrix::from_fn(60, 3, |i, j| match (j, i) {
        (1, 35..) | (2, ..30) => f64::NAN,
        _ => truth(x[(i, 0)])[j] + 0.02 * random.normal(),
    });
    let model = ridge().fit(&x, &y).unwrap();
    for (task, at) in [(1, 8.1), (1, 10.1), (2, 1.5), (2, 4.5)] {
        let error = model.predict(&[at]).unwrap()[(0, task)] - truth(at)[task];
        let deviation = model.predict_std(&[at]).unwrap()[(0, task)];
        assert!(error.abs() < 0.3f64.min(3.0 * deviation), "{task} at {at}: {error}, {deviation}");
    }
}

#[test]
fn the_posterior_is_that_of_the_dense_formulas() {
    let (x, y) = draw(15, 2, 2, |x, noise| x[0] + 0.1 * noise);
    let (y, new) = (
        Matrix::from_fn(15, 2, |i, j| y[i] * (1.0 + j as f64 * x[(i, 1)])),
        draw(3, 2, 3, |_, _| 0.0).0,
    );
    let kernel = OperatorKernel::separable(
        Kernel::gaussian(0.6).unwrap(),
        TaskCoupling::mixed_effect(2, 0.7).unwrap(),
    );
    let model =
        MultiTaskRidge::new().plain(true).kernel(kernel.clone()).lambda(0.01).fit(&x, &y).unwrap();
    let blocks = |a: &Matrix, b: &Matrix| {
        Matrix::from_fn(2 * a.rows(), 2 * b.rows(), |i, j| {
            kernel.eval(a.row(i / 2), b.row(j / 2)).unwrap()[(i % 2, j % 2)]
        })
    };
    let system =
        Cholesky::new(blocks(&x, &x).mapped(|i, j, k| k + 0.15 * f64::from(i == j))).unwrap();
    let (across, noise) = (blocks(&x, &new), model.noise_levels()[0].powi(2));
    let solved = system.solve(across.clone());
    let expected = blocks(&new, &new).mapped(|a, b, k| {
        noise / 0.15 * (k - (0..30).map(|i| across[(i, a)] * solved[(i, b)]).sum::<f64>())
    });
    assert!(
        rmse(
            model.covariance(&new, Uncertainty::Function).unwrap().as_slice(),
            expected.as_slice()
        ) < 1e-12
    );

    let (draws, means) = (
        model.sample(&new, Uncertainty::Function, 20_000, 0).unwrap(),
        model.predict(&new).unwrap(),
    );
    let found =
        mean((0..20_000).map(|k| {
            (draws[(0, 2 * k)] - means[(0, 0)]) * (draws[(0, 2 * k + 1)] - means[(0, 1)])
        }));
    assert!((found - expected[(0, 1)]).abs() < 0.05 * expected[(0, 0)]);

    let (centres, coefficients) = model.expansion().unwrap();
    let slope = |(z, c): (&[f64], &[f64])| {
        let block = kernel.eval(new.row(0), z).unwrap();
        (z[1] - new[(0, 1)]) / 0.36 * (block[(0, 0)] * c[0] + block[(0, 1)] * c[1])
    };
    assert!(
        (model.gradient(&new).unwrap()[(0, 1)]
            - centres.iter_rows().zip(coefficients.iter_rows()).map(slope).sum::<f64>())
        .abs()
            < 1e-6
    );
}

#[test]
fn a_learned_posterior_agrees_with_its_deviations_and_finds_shared_noise() {
    let (x, noises) = draw(120, 1, 4, |_, noise| noise);
    let mut random = Random::new(5);
    let y = Matrix::from_fn(120, 2, |i, j| {
        (4.0 * x[(i, 0)] + j as f64).sin() + 0.16 * noises[i] + 0.12 * random.normal()
    });
    let model = ridge().fit(&x, &y).unwrap();
    let (covariances, deviations) = (
        model.covariance(&[0.3, 0.9], Uncertainty::Observations).unwrap(),
        model.predict_std(&[0.3, 0.9]).unwrap(),
    );
    (0..4).for_each(|k| {
        assert!((covariances[(k, k)].sqrt() / deviations.as_slice()[k] - 1.0).abs() < 0.02)
    });
    assert!((model.noise_correlations()[(0, 1)] - 0.64).abs() < 0.15);
    assert!((model.gradient(&[0.3]).unwrap()[(0, 0)] - 4.0 * 1.2_f64.cos()).abs() < 1.0);
}

#[test]
fn a_total_has_the_spread_of_its_dependent_parts() {
    let (x, shared) = draw(400, 1, 6, |_, noise| noise);
    let mut random = Random::new(7);
    let y = Matrix::from_fn(400, 2, |i, j| {
        if i % 10 == j {
            f64::NAN
        } else {
            x[(i, 0)] + 0.9 * shared[i] + 0.19_f64.sqrt() * random.normal()
        }
    });
    let model = QuantileRegression::new().fit_joint(&x, &y).unwrap();
    let total = model.total(&[0.5], &[0.05, 0.95]).unwrap();
    assert!(
        ((total[(0, 1)] - total[(0, 0)]) / (3.29 * 3.62_f64.sqrt()) - 1.0).abs() < 0.15,
        "{total:?}"
    );
    assert!((model.correlations()[(0, 1)] - 0.81).abs() < 0.07);
}

#[test]
fn many_classes_get_their_probabilities_costs_and_sets() {
    let chances = |x: &[f64]| {
        let odds = [4.0 * x[0], 4.0 * x[1], 2.0, 4.0 - 4.0 * x[0]].map(f64::exp);
        odds.map(|one| one / odds.iter().sum::<f64>())
    };
    let table = |rows, seed| {
        let (x, mut random) = (draw(rows, 3, seed, |_, _| 0.0).0, Random::new(seed + 9));
        let class = |row: &[f64]| {
            let mut left = random.uniform();
            chances(row)
                .into_iter()
                .position(|chance| {
                    left -= chance;
                    left < 0.0
                })
                .unwrap_or(3)
        };
        (Vec::from_iter(x.iter_rows().map(class)), x)
    };
    let [(classes, x), (held_classes, held), (new_classes, new)] =
        [(600, 0), (500, 1), (1000, 2)].map(|(rows, seed)| table(rows, seed));
    let model = CostClassification::new().fit_multi_class(&x, &classes).unwrap();
    let found = model.probabilities(&new).unwrap();
    assert!(found.iter_rows().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-12));
    assert!(rmse(found.as_slice(), &Vec::from_iter(new.iter_rows().flat_map(chances))) < 0.07);
    let dear_to_miss = Matrix::from_fn(4, 4, |class, decided| {
        f64::from(class != decided) * if class == 2 { 1000.0 } else { 1.0 }
    });
    assert!(model.decide(&new, &dear_to_miss).unwrap().iter().all(|&class| class == 2));
    let labels = Vec::from_iter(held_classes.iter().map(|&class| class as f64));
    let sets = model.calibrate(Data::new(&held, &labels)).unwrap().sets(&new, 0.9).unwrap();
    assert!(
        (mean(sets.iter_rows().zip(&new_classes).map(|(set, &class)| set[class])) - 0.9).abs()
            < 0.035
    );
}

#[test]
fn means_of_skewed_outputs_are_unbiased_together() {
    let mut random = Random::new(7);
    let [x, new] = [80, 2000].map(|rows| Matrix::from_fn(rows, 6, |_, _| random.normal()));
    let log_median = |x: &[f64]| 0.8 * x[0] + 0.6 * x[1] * x[2].tanh();
    let y = Matrix::from_fn(80, 12, |i, _| (log_median(x.row(i)) + 0.6 * random.normal()).exp());
    let found = ridge().fit(&x, &y).unwrap().predict(&new).unwrap();
    let truth = mean(new.iter_rows().map(|x| (log_median(x) + 0.18).exp()));
    let ratio = mean(found.as_slice().iter().copied()) / truth;
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
}
