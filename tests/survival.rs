//! Times to an event, on problems whose truth is known.

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{Context, Data, Matrix, Model, ModelFile, SurvivalModel, SurvivalRegression};

use crate::synthetic::{mean, rmse};

/// A Weibull distribution's scale and shape at an input.
type Weibull = fn(&[f64]) -> [f64; 2];

const PROPORTIONAL: Weibull = |x| [(1.5 * x[0]).exp(), 1.5];
const CROSSING: Weibull = |x| [2.0, if x[0] < 0.5 { 0.6 } else { 2.5 }];
const TIMES: [f64; 4] = [0.5, 1.0, 2.0, 3.0];

fn chance([scale, shape]: [f64; 2], time: f64) -> f64 {
    (-(time / scale).powf(shape)).exp()
}

/// Three uniform inputs, and `seen(inputs, life, a uniform number)` of the rows that are in the data at all.
fn table<const N: usize>(
    rows: usize,
    weibull: Weibull,
    seen: impl Fn(&[f64], f64, f64) -> Option<[f64; N]>,
) -> (Vec<[f64; 3]>, Vec<[f64; N]>) {
    let mut random = Random::new(0);
    let row = || {
        let x = [(); 3].map(|()| random.uniform());
        let [scale, shape] = weibull(&x);
        let life = scale * (-random.uniform().ln()).powf(1.0 / shape);
        Some((x, seen(&x, life, random.uniform())?))
    };
    std::iter::repeat_with(row).flatten().take(rows).unzip()
}

/// Rows with a small first input are lost sooner, and the study ends at time 5.
fn censored(x: &[f64], life: f64, uniform: f64) -> Option<[f64; 2]> {
    let lost = (-(2.0 + 6.0 * x[0]) * uniform.ln()).min(5.0);
    Some([life.min(lost), f64::from(life <= lost)])
}

fn grid() -> Matrix {
    Matrix::from_fn(4, 3, |i, c| if c == 0 { [0.15, 0.3, 0.7, 0.85][i] } else { 0.5 })
}

fn error(model: &SurvivalModel, weibull: Weibull) -> f64 {
    let (x, found) = (grid(), model.survival(&grid(), &TIMES, &[]).unwrap());
    rmse(found.as_slice(), found.mapped(|i, k, _| chance(weibull(x.row(i)), TIMES[k])).as_slice())
}

#[test]
fn without_inputs_it_is_kaplan_meier() {
    for round in [|time: f64| time, |time: f64| (2.0 * time).ceil()] {
        let (_, y) = table(500, CROSSING, |x, life, uniform| {
            censored(x, life, uniform).map(|[time, event]| [round(time), event])
        });
        let model = SurvivalRegression::new().fit(&[1.0; 500], &y).unwrap();
        let mut times = Vec::from_iter(y.iter().map(|y| y[0]));
        times.sort_by(f64::total_cmp);
        times.dedup();
        let (found, mut left) = (model.survival(&[1.0], &times, &[]).unwrap(), 1.0);
        for (time, found) in times.iter().zip(found.row(0)) {
            let count =
                |holds: &dyn Fn(&[f64; 2]) -> bool| y.iter().filter(|y| holds(y)).count() as f64;
            left *= 1.0 - count(&|y| *y == [*time, 1.0]) / count(&|y| y[0] >= *time);
            assert!((found - left).abs() < 0.02, "{time}: {found} and {left}");
        }
    }
}

#[test]
fn weibull_hazards_are_found_under_censoring_that_depends_on_the_inputs() {
    let (x, y) = table(4000, PROPORTIONAL, censored);
    let model = SurvivalRegression::new().fit(&x, &y).unwrap();
    assert!(error(&model, PROPORTIONAL) < 0.04, "{}", error(&model, PROPORTIONAL));
    let at = Vec::from_iter(x[..100].iter().map(|x| [0.4, x[1], x[2]]));
    let truth = PROPORTIONAL(&[0.4]);
    let area = |from: f64| {
        mean((0..1000).map(|k| chance(truth, from + (3.0 - from) * (f64::from(k) + 0.5) / 1000.0)))
            * (3.0 - from)
    };
    let pairs = [
        (model.hazard(&at, &[1.5]), 1.5 / truth[0] * (1.5 / truth[0]).sqrt(), 0.3),
        (model.quantiles(&at, &[0.5], &[]), truth[0] * 2f64.ln().powf(1.0 / 1.5), 0.08),
        (model.mean(&at, &[3.0], &[]), area(0.0), 0.05),
        (model.survival(&at, &[2.0], &[1.0]), chance(truth, 2.0) / chance(truth, 1.0), 0.1),
        (
            model.quantiles(&at, &[0.5], &[1.0]),
            truth[0] * (2.0 / chance(truth, 1.0)).ln().powf(1.0 / 1.5),
            0.08,
        ),
        (model.mean(&at, &[3.0], &[1.0]), 1.0 + area(1.0) / chance(truth, 1.0), 0.05),
    ];
    for (k, (found, wanted, tolerance)) in pairs.into_iter().enumerate() {
        let found = mean(found.unwrap().into_vec().into_iter());
        assert!((found / wanted - 1.0).abs() < tolerance, "{k}: {found} and {wanted}");
    }

    let report = model.report().held_out.clone().unwrap();
    assert!(
        report.score < 0.95 * report.baseline.unwrap() && report.concordance.unwrap() > 0.6,
        "{report:?}"
    );
    let file = ModelFile::new(model.clone()).to_bytes().unwrap();
    let Model::Survival(saved) = ModelFile::read(&file[..]).unwrap().into_model() else {
        panic!("another kind")
    };
    assert_eq!(saved.survival(&x, &TIMES, &[]), model.survival(&x, &TIMES, &[]));
}

#[test]
fn curves_may_cross_and_never_rise() {
    let (x, y) = table(3000, CROSSING, censored);
    let model = SurvivalRegression::new().fit(&x, &y).unwrap();
    assert!(error(&model, CROSSING) < 0.04, "{}", error(&model, CROSSING));
    let curves = model
        .survival(&grid(), &Vec::from_iter((0..=500).map(|k| f64::from(k) / 100.0)), &[])
        .unwrap();
    assert!(curves.iter_rows().all(|curve| curve[0] == 1.0 && curve.is_sorted_by(|a, b| a >= b)));
    assert!(curves[(0, 100)] < curves[(3, 100)] - 0.2 && curves[(0, 300)] > curves[(3, 300)] + 0.1);
}

#[test]
fn past_the_follow_up_nothing_is_invented() {
    let (x, y) =
        table(400, PROPORTIONAL, |_, life, _| Some([life.min(1.0), f64::from(life < 1.0)]));
    let (model, at) = (SurvivalRegression::new().fit(&x, &y).unwrap(), [[0.9, 0.5, 0.5]]);
    let answers = [
        model.survival(&at, &[1.0, 1.01], &[]),
        model.hazard(&at, &[1.0, 1.01]),
        model.mean(&at, &[1.0, 1.01], &[]),
        model.quantiles(&at, &[0.03, 0.5], &[]),
    ];
    for found in answers.map(|found| found.unwrap().into_vec()) {
        assert!(found[0] > 0.0 && found[1].is_nan(), "{found:?}");
    }
}

#[test]
fn rows_that_enter_late_do_not_flatter_the_curves() {
    let (x, y) = table(2500, PROPORTIONAL, |x, life, uniform| {
        let entry = (3.0 * uniform - 0.3 - x[1] / 2.0).max(0.0);
        (life > entry).then_some([life.min(5.0), f64::from(life < 5.0), entry])
    });
    let model = SurvivalRegression::new().late_entry(true).fit(&x, &y).unwrap();
    let naive =
        SurvivalRegression::new().fit(&x, &Vec::from_iter(y.iter().map(|y| [y[0], y[1]]))).unwrap();
    let errors = [&model, &naive].map(|model| error(model, PROPORTIONAL));
    assert!(errors[0] < 0.035 && errors[1] > 0.08, "{errors:?}");
}

#[test]
fn times_may_be_known_only_to_lie_between_visits_or_below_a_limit() {
    let visits = table(2000, PROPORTIONAL, |_, life, uniform| {
        let next = (life - uniform).ceil() + uniform;
        Some(if next > 5.0 {
            [4.0 + uniform, 0.0, f64::NAN]
        } else {
            [next, 1.0, (next - 1.0).max(0.0)]
        })
    });
    let limited = table(2000, PROPORTIONAL, |_, life, _| {
        Some(if life < 0.5 { [0.5, 1.0, 0.0] } else { [life, 1.0, f64::NAN] })
    });
    for (x, y) in [visits, limited] {
        let found =
            error(&SurvivalRegression::new().intervals(true).fit(&x, &y).unwrap(), PROPORTIONAL);
        assert!(found < 0.035, "{found}");
    }
}

#[test]
fn weights_groups_and_constraints_hold() {
    let (x, y) = table(240, CROSSING, censored);
    let (settings, context) = (SurvivalRegression::new(), Context::new());
    let (weights, groups) = (
        Vec::from_iter((0..240).map(|i| f64::from(i % 3))),
        Vec::from_iter((0..240).map(|i| i / 4)),
    );
    let (copies_x, copies_y): (Vec<_>, Vec<_>) =
        (0..240).flat_map(|i| vec![(x[i], y[i]); i % 3]).unzip();
    let [weighted, copied] = [Data::new(&x, &y).weights(&weights), Data::new(&copies_x, &copies_y)]
        .map(|data| settings.fit_with(data, &context).unwrap().survival(&x, &TIMES, &[]));
    assert_eq!(weighted, copied);

    let shaped =
        settings.increasing([0]).fit_with(Data::new(&x, &y).groups(&groups), &context).unwrap();
    let line = Matrix::from_fn(60, 3, |i, c| if c == 0 { i as f64 / 20.0 - 1.0 } else { 0.4 });
    let curves = shaped.survival(&line, &TIMES, &[]).unwrap().transposed();
    assert!(
        curves.iter_rows().all(|chances| chances.is_sorted_by(|a, b| *a <= b + 1e-9)),
        "{curves:?}"
    );
}

#[test]
fn errors_name_the_place_and_the_rule() {
    let (new, x) = (SurvivalRegression::new, [1.0, 2.0]);
    let model = new().fit(&x, &[[0.0, 1.0], [3.0, 0.0]]).unwrap();
    let cases = [
        (new().fit(&x, &[[1.0, 1.0], [-2.0, 0.0]]).err(), "y has -2 at row 1, column 0"),
        (new().fit(&x, &[[1.0, 2.0], [2.0, 1.0]]).err(), "an event is 1"),
        (new().fit(&x, &[[1.0, 0.0], [2.0, 0.0]]).err(), "the number of events is 0"),
        (new().fit(&x, &x).err(), "the number of columns of y is 1"),
        (new().late_entry(true).fit(&x, &[[1.0, 1.0, 0.0], [2.0, 1.0, 3.0]]).err(), "enter before"),
        (
            new().intervals(true).fit(&x, &[[1.0, 1.0, 0.0], [2.0, 1.0, 3.0]]).err(),
            "an interval starts",
        ),
        (model.survival(&x, &[-1.0], &[]).err(), "a time is -1"),
        (model.survival(&x, &[1.0], &[0.0; 3]).err(), "have lasted is 3"),
    ];
    for (error, expected) in cases {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
}
