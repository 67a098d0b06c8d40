//! Counts and totals over an exposure, which is the last column here.

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{
    Context, CostClassification, Data, Matrix, Model, ModelFile, MultiTaskRidge, QuantileModel,
    QuantileRegression, Question,
};

use crate::synthetic::{coverage, draw, mean, poisson};

fn rate(x: &[f64]) -> f64 {
    (1.5 * x[0] - x[1] - 0.5).exp()
}

/// Each target is the sum of `size(ε)` over a Poisson number of events.
fn events(rows: usize, seed: u64, longest: f64, size: fn(f64) -> f64) -> (Matrix, Vec<f64>) {
    let (x, mut random) = (draw(rows, 3, seed, |_, _| 0.0).0, Random::new(seed + 100));
    let x = x.mapped(|_, c, x| if c == 2 { longest * (0.05 + 0.95 * x) } else { x });
    let total = |x: &[f64]| {
        let count = poisson(x[2] * rate(x), &mut random) as usize;
        (0..count).fold(0.0, |sum, _| sum + size(random.normal()))
    };
    let y = x.iter_rows().map(total).collect();
    (x, y)
}

/// Its mean is 100.
fn claim(noise: f64) -> f64 {
    100.0 * (noise - 0.5).exp()
}

fn fit(settings: QuantileRegression, (x, y): &(Matrix, Vec<f64>)) -> QuantileModel {
    settings.fit_with(Data::new(x, y).exposure(2), &Context::new()).unwrap()
}

fn saved(model: impl Into<Model>) -> Model {
    ModelFile::read(&ModelFile::new(model).to_bytes().unwrap()[..]).unwrap().into_model()
}

#[test]
fn both_kinds_of_mean_are_in_proportion_to_it_and_balance() {
    let rows = events(2000, 0, 1.0, claim);
    let ridge =
        MultiTaskRidge::new().fit_with(Data::new(&rows.0, &rows.1).exposure(2), &Context::new());
    let quantiles = fit(QuantileRegression::new(), &rows);
    for (model, question) in
        [(saved(ridge.unwrap()), Question::Outputs), (saved(quantiles), Question::Mean)]
    {
        let asked = [1.0, 50.0, 0.0].map(|exposure| [0.6, 0.4, exposure]);
        let found = model.answer(question, &asked).unwrap().into_vec();
        assert!((found[0] / (100.0 * rate(&asked[0])) - 1.0).abs() < 0.2, "{found:?}");
        assert!((found[1] / found[0] - 50.0).abs() < 1e-6 && found[2] == 0.0, "{found:?}");
        let total: f64 = model.answer(question, &rows.0).unwrap().as_slice().iter().sum();
        assert!((total / rows.1.iter().sum::<f64>() - 1.0).abs() < 1e-6);
        assert!(model.answer(question, &[[0.6, 0.4, -1.0]]).is_err());
    }
}

#[test]
fn a_count_is_poissons_even_over_a_longer_exposure_than_any_seen() {
    let model = fit(QuantileRegression::new(), &events(3000, 0, 2.0, |_| 1.0));
    for exposure in [0.01, 0.5, 2.0] {
        let row = [0.6, 0.4, exposure];
        let none = model.cdf(&[row], &[0.0]).unwrap()[0];
        assert!((none - (-exposure * rate(&row)).exp()).abs() < 0.035, "{exposure}: {none}");
    }
    // Poisson's quantiles for a mean of 20 are 13, 20 and 28.
    let found = model.predict(&[[0.6, 0.4, 20.0]], &[0.05, 0.5, 0.95]).unwrap().into_vec();
    for (found, wanted) in found.iter().zip([13.0, 20.0, 28.0]) {
        assert!(found.fract() == 0.0 && (found - wanted).abs() <= 3.0, "{found} for {wanted}");
    }
    assert_eq!(model.predict(&[[0.6, 0.4, 0.0]], &[0.99]).unwrap()[(0, 0)], 0.0);
}

#[test]
fn a_total_of_claims_has_its_zeros_and_its_tail_at_any_exposure() {
    let model = fit(QuantileRegression::new(), &events(4000, 0, 2.0, claim));
    for longest in [0.2, 2.0] {
        let (x, y) = events(6000, 1, longest, claim);
        let zeros = mean(model.cdf(&x, &[0.0; 6000]).unwrap().into_iter());
        assert!(
            (zeros - mean(y.iter().map(|&y| f64::from(y == 0.0)))).abs() < 0.03,
            "{longest}: {zeros}"
        );
        let tops = model.predict(&x, &[0.98]).unwrap();
        let above = mean(y.iter().zip(tops.as_slice()).map(|(y, top)| f64::from(y > top)));
        assert!((above - 0.02).abs() < 0.008, "{longest}: {above}");
    }
    let (x, y) = events(3000, 2, 20.0, claim);
    assert!((coverage(&model, &x, &y) - 0.9).abs() < 0.06);
}

#[test]
fn a_total_that_may_be_negative_spreads_as_the_root_of_its_exposure() {
    let total = |x: &[f64], noise: f64| x[2] * (x[0] - 0.5) + x[2].sqrt() * noise;
    let model = fit(QuantileRegression::new(), &draw(2000, 3, 0, total));
    let ends = model.interval(&[[0.5, 0.5, 0.04], [0.5, 0.5, 1.0]], 0.9).unwrap();
    for (ends, deviation) in ends.iter_rows().zip([0.2, 1.0]) {
        assert!(((ends[1] - ends[0]) / 3.29 / deviation - 1.0).abs() < 0.15, "{ends:?}");
    }
}

#[test]
fn a_constraint_holds_for_the_mean_and_every_quantile() {
    let model = fit(QuantileRegression::new().increasing([0]), &events(1500, 0, 1.0, claim));
    for (other, exposure) in [(0.1, 0.2), (0.9, 1.0), (0.5, 8.0)] {
        let x = Matrix::from_fn(60, 3, |i, c| [i as f64 / 40.0 - 0.2, other, exposure][c]);
        let quantiles = model.predict(&x, &[0.3, 0.7, 0.9, 0.999]).unwrap();
        for curve in (0..4).map(|k| quantiles.column(k)).chain([model.mean(&x).unwrap()]) {
            assert!(curve.is_sorted_by(|a, b| *a <= b * (1.0 + 1e-9)), "{curve:?}");
        }
        assert!(quantiles[(59, 2)] > 1.5 * quantiles[(0, 2)]);
    }
}

#[test]
fn several_targets_share_it() {
    let ((x, counts), (_, amounts)) = (events(800, 0, 2.0, |_| 1.0), events(800, 0, 2.0, claim));
    let y = Matrix::from_fn(800, 2, |i, k| [counts[i], amounts[i]][k]);
    let model =
        QuantileRegression::new().fit_joint_with(Data::new(&x, &y).exposure(2), &Context::new());
    let means =
        saved(model.unwrap()).answer(Question::Mean, &[[0.6, 0.4, 3.0]]).unwrap().into_vec();
    assert!(
        (means[0] / 3.0 - 1.0).abs() < 0.2 && (means[1] / 300.0 - 1.0).abs() < 0.3,
        "{means:?}"
    );
}

#[test]
fn what_cannot_be_an_exposure_or_take_one_is_refused() {
    let ((mut x, mut y), context) = (events(100, 0, 1.0, |_| 1.0), Context::new());
    let refusal = |x: &Matrix, y: &[f64], settings: MultiTaskRidge| {
        settings.fit_with(Data::new(x, y).exposure(2), &context).unwrap_err().to_string()
    };
    assert!(refusal(&x, &y, MultiTaskRidge::new().lambda(0.1)).contains("needs the default"));
    assert!(refusal(&x, &y, MultiTaskRidge::new().increasing([2])).contains("it is the exposure"));
    let labels = Vec::from_iter(y.iter().map(|y| y.min(1.0)));
    assert!(
        CostClassification::new().fit_with(Data::new(&x, &labels).exposure(2), &context).is_err()
    );
    (x[(7, 2)], y[7]) = (0.0, 1.0);
    assert!(refusal(&x, &y, MultiTaskRidge::new()).contains("the target is not 0"));
    y[7] = 0.0;
    let model = MultiTaskRidge::new().fit_with(Data::new(&x, &y).exposure(2), &context).unwrap();
    assert_eq!(model.report().rows, 99);
}
