//! Dates, and rows that are predicted from earlier ones.

use std::f64::consts::TAU;

use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{
    ColumnKind, Context, CostClassification, Data, Matrix, MultiTaskRidge, QuantileRegression,
    Validation,
};

use crate::synthetic::{mean, rmse};

/// A Monday, in days since 1970.
const START: f64 = 19_723.0;

fn dated<'a>(dates: &'a [f64], y: &'a [f64]) -> Data<'a> {
    Data::new(dates, y).kinds(&[ColumnKind::Date])
}

#[test]
fn the_calendar_carries_hours_weekends_and_seasons_into_the_future() {
    let of_hours = |day: f64| (TAU * day).sin() * if (day - START) % 7.0 < 5.0 { 2.0 } else { 0.5 };
    let of_days = |day: f64| {
        day / 1000.0 + (TAU * day / 365.25).cos() + f64::from((day - START) % 7.0 == 6.0)
    };
    let cases: [(f64, &dyn Fn(f64) -> f64); 2] = [(1.0 / 24.0, &of_hours), (1.0, &of_days)];
    for (step, truth) in cases {
        let (mut random, dates) =
            (Random::new(0), Vec::from_iter((0..1100).map(|k| START + step * f64::from(k))));
        let y =
            Vec::from_iter(dates[..900].iter().map(|&date| truth(date) + 0.3 * random.normal()));
        let model = MultiTaskRidge::new()
            .fit_with(dated(&dates[..900], &y).time(0), &Context::new())
            .unwrap();
        let expected = Vec::from_iter(dates[900..].iter().map(|&date| truth(date)));
        let error = rmse(model.predict(&dates[900..]).unwrap().as_slice(), &expected);
        assert!(error < 0.2, "{step}: {error}");
        assert_eq!(model.report().validation, Some(Validation::Forward(2)));
    }
}

#[test]
fn intervals_of_a_random_walk_widen_as_the_root_of_the_horizon() {
    let ratios = (0..4_u32).map(|seed| {
        let (mut random, mut level) = (Random::new(seed.into()), 0.0);
        let times = Vec::from_iter((0..400).map(f64::from));
        let walk = Vec::from_iter(times.iter().map(|_| {
            level += random.normal();
            level
        }));
        let model = QuantileRegression::new()
            .fit_with(Data::new(&times, &walk).time(0), &Context::new())
            .unwrap();
        assert!(model.report().held_out.as_ref().unwrap().forward);
        let horizons = [1.0, 9.0, 49.0];
        let ends = model.interval(&horizons.map(|horizon| 399.0 + horizon), 0.9).unwrap();
        assert!((ends[(0, 0)]..ends[(0, 1)]).contains(&level), "{ends:?} {level}");
        [0, 1, 2].map(|k| (ends[(k, 1)] - ends[(k, 0)]) / (3.29 * horizons[k].sqrt()))
    });
    let ratios = Vec::from_iter(ratios);
    for k in 0..3 {
        assert!((0.8..1.6).contains(&mean(ratios.iter().map(|ratios| ratios[k]))), "{ratios:?}");
    }
}

#[test]
fn forward_validation_follows_the_column_and_not_the_order_of_rows() {
    // The last fifth of the times is another world, which random folds would learn from its other rows.
    let mut random = Random::new(0);
    let x = Matrix::from_fn(
        400,
        2,
        |i, c| if c == 1 { (i * 37 % 100) as f64 } else { random.normal() },
    );
    let y = Vec::from_iter(x.iter_rows().map(|x| f64::from((x[0] > 0.0) == (x[1] < 80.0))));
    let brier = |data| {
        let model = CostClassification::new().fit_with(data, &Context::new()).unwrap();
        model.report().held_out.as_ref().unwrap().score
    };
    let (random, forward) = (brier(Data::new(&x, &y)), brier(Data::new(&x, &y).time(1)));
    assert!(random < 0.1 && forward > 0.15, "{random} {forward}");
}

#[test]
fn a_time_column_must_exist_be_ordered_and_have_no_gaps() {
    let message =
        |data| MultiTaskRidge::new().fit_with(data, &Context::new()).unwrap_err().to_string();
    let y = [1.0, 2.0, 3.0];
    assert!(message(Data::new(&y, &y).time(1)).contains("the time column"));
    assert!(
        message(Data::new(&y, &y).kinds(&[ColumnKind::Category]).time(0)).contains("categories")
    );
    assert!(message(dated(&[1.0, f64::NAN, 2.0], &y).time(0)).contains("each row needs a time"));
}
