//! Dates, and rows that are predicted from earlier ones.

use std::f64::consts::TAU;
use std::ops::Range;

use vvrkhs::kernels::internal::Phase;
use vvrkhs::kernels::internal::random::Random;
use vvrkhs::{
    ColumnKind, Context, CostClassification, Data, Matrix, MultiTaskRidge, QuantileModel,
    QuantileRegression, Validation,
};

use crate::synthetic::{draw, mean, rmse};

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
    assert!(random < 0.1 && forward > 0.2, "{random} {forward}");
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

fn days(count: usize) -> Vec<f64> {
    (0..count).map(|k| START + k as f64).collect()
}

/// Of the first so many days, with `truth(day, ε)`.
fn forecaster(count: usize, truth: impl Fn(usize, f64) -> f64) -> QuantileModel {
    let mut random = Random::new(count as u64);
    let y = Vec::from_iter((0..count).map(|day| truth(day, random.normal())));
    QuantileRegression::new().fit_with(dated(&days(count), &y).time(0), &Context::new()).unwrap()
}

fn medians(model: &QuantileModel, days: &[f64]) -> Vec<f64> {
    model.predict(days, &[0.5]).unwrap().into_vec()
}

#[test]
fn a_shift_of_level_is_taken_up_and_a_stray_value_is_not() {
    for (shifted, expected) in [(1, 100.0), (3, 150.0), (7, 150.0), (14, 150.0)] {
        let mut random = Random::new(shifted as u64);
        let level = |day: usize| 100.0 + 50.0 * f64::from(day >= 730 - shifted);
        let (all, y) =
            (days(758), Vec::from_iter((0..730).map(|day| level(day) + 5.0 * random.normal())));
        let data = dated(&all[..730], &y).time(0);
        let forecasts = match shifted {
            3 => MultiTaskRidge::new()
                .fit_with(data, &Context::new())
                .unwrap()
                .predict(&all[730..])
                .unwrap()
                .into_vec(),
            _ => medians(
                &QuantileRegression::new().fit_with(data, &Context::new()).unwrap(),
                &all[730..],
            ),
        };
        assert!(rmse(&forecasts, &[expected; 28]) < 7.0, "{shifted}: {forecasts:?}");
    }
}

#[test]
fn a_new_trend_and_a_weekdays_new_level_are_taken_up() {
    let truths: [fn(usize) -> f64; 2] = [
        |day| 100.0 + 2.0 * day.saturating_sub(285) as f64,
        |day| 100.0 + 40.0 * f64::from(day % 7 == 2 && day > 278),
    ];
    for truth in truths {
        let forecasts =
            medians(&forecaster(300, |day, noise| truth(day) + 3.0 * noise), &days(307)[300..]);
        assert!(rmse(&forecasts, &Vec::from_iter((300..307).map(truth))) < 4.0, "{forecasts:?}");
    }
}

#[test]
fn a_shop_that_starts_closing_on_mondays_is_forecast_to_be_closed() {
    let is_open = |day: usize| day % 7 != 6 && (!day.is_multiple_of(7) || day < 270);
    let model = forecaster(301, |day, noise| f64::from(is_open(day)) * (100.0 + 10.0 * noise));
    let chances = model.cdf(&days(308)[301..], &[0.0; 7]).unwrap();
    assert!(
        chances[0] > 0.75 && chances[6] > 0.9 && chances[1..6].iter().all(|&p| p < 0.1),
        "{chances:?}"
    );
}

#[test]
fn the_latest_value_is_no_cap() {
    let (mut random, mut heads) = (Random::new(0), vec![0.0]);
    (1..500).for_each(|day| heads.push(heads[day - 1] + f64::from(random.uniform() < 0.1)));
    let stairs = Vec::from_iter((0..500).map(|day| f64::from(day / 20)));
    for y in [heads, stairs] {
        let rise = y[499] / 5.0;
        let median = medians(&forecaster(500, |day, _| y[day]), &[START + 599.0])[0];
        assert!((median - y[499] - rise).abs() < 0.4 * rise, "{median} after {}", y[499]);
    }
}

#[test]
fn a_fixed_date_and_the_ends_of_months_are_forecast() {
    let christmas = |day: f64| 100.0 - 60.0 * f64::from(Phase::DayOfYear.of(day) == 359.0);
    let pay_days = |day: f64| {
        100.0
            + 30.0 * f64::from(Phase::DaysLeftInMonth.of(day) == 0.0)
            + 20.0 * f64::from(Phase::DayOfMonth.of(day) == 14.0)
    };
    let cases: [(usize, &dyn Fn(f64) -> f64); 2] = [(1800, &christmas), (400, &pay_days)];
    for (count, truth) in cases {
        let (model, future) = (
            forecaster(count, |day, noise| truth(START + day as f64) + 5.0 * noise),
            &days(count + 62)[count..],
        );
        let worst = medians(&model, future)
            .iter()
            .zip(future)
            .map(|(found, &day)| (found - truth(day)).abs())
            .fold(0.0, f64::max);
        assert!(worst < 10.0 && future.iter().any(|&day| truth(day) != 100.0), "{count}: {worst}");
    }
}

#[test]
fn cycles_are_found_in_long_series_in_pairs_beside_a_stray_date_and_in_any_column() {
    let cases: [(usize, &[f64], bool, usize); 4] = [
        (3000, &[3.7], false, 1),
        (1000, &[12.42, 23.93], false, 1),
        (500, &[11.0], true, 1),
        (400, &[11.0], false, 52),
    ];
    for (rows, periods, has_stray, columns) in cases {
        let mut random = Random::new(0);
        let x = Matrix::from_fn(rows + 50, columns, |i, c| match c + 1 == columns {
            true => (START + i as f64) * f64::from(i != 5 || !has_stray),
            false => random.uniform(),
        });
        let wave =
            |time: &f64| periods.iter().map(|period| (TAU * time / period).sin()).sum::<f64>();
        let truth = Vec::from_iter(x.column(columns - 1).iter().map(wave));
        let y = Vec::from_iter(truth[..rows].iter().map(|mean| mean + 0.3 * random.normal()));
        let [past, future] =
            [0..rows, rows..rows + 50].map(|rows| x.select_rows(&Vec::from_iter(rows)));
        let error = rmse(
            MultiTaskRidge::new().fit(&past, &y).unwrap().predict(&future).unwrap().as_slice(),
            &truth[rows..],
        );
        assert!(error < 0.2, "{periods:?} in {columns} columns: {error}");
    }
}

const PANEL: [ColumnKind; 2] = [ColumnKind::Date, ColumnKind::Category];

/// So many series, one after the other, on these days.
fn panel(series: usize, days: Range<usize>) -> Matrix {
    Matrix::from_fn(series * days.len(), 2, |i, c| {
        [START + (days.start + i % days.len()) as f64, (i / days.len()) as f64][c]
    })
}

#[test]
fn series_of_any_size_are_forecast_as_well_together_as_apart_with_or_without_groups() {
    let (sizes, mut random) = ([5.0, 20.0, 100.0, 500.0, 2000.0, 10_000.0], Random::new(0));
    let shapes = Matrix::from_fn(6, 8, |_, _| 0.2 * random.normal());
    let relative = |row: &[f64]| {
        let (day, shape) = (row[0] - START, shapes.row(row[1] as usize));
        1.0 + shape[day as usize % 7] + shape[7] * day / 240.0
    };
    let (past, future) = (panel(6, 0..240), panel(6, 240..268));
    let y = Vec::from_iter(
        past.iter_rows()
            .map(|row| sizes[row[1] as usize] * (relative(row) + 0.05 * random.normal())),
    );
    let error = |medians: Vec<f64>| {
        let found = medians
            .iter()
            .zip(future.iter_rows())
            .map(|(median, row)| median / sizes[row[1] as usize]);
        rmse(&Vec::from_iter(found), &Vec::from_iter(future.iter_rows().map(relative)))
    };
    let fit = |data| QuantileRegression::new().fit_with(data, &Context::new()).unwrap();
    let (data, groups) =
        (Data::new(&past, &y).kinds(&PANEL).time(0), Vec::from_iter((0..1440).map(|i| i / 240)));
    let [together, grouped] =
        [data, data.groups(&groups)].map(|data| fit(data).predict(&future, &[0.5]).unwrap());
    assert_eq!(together, grouped);
    let all = days(268);
    let apart =
        y.chunks(240).flat_map(|y| medians(&fit(dated(&all[..240], y).time(0)), &all[240..]));
    let [together, apart] = [together.into_vec(), apart.collect()].map(error);
    assert!(together < 1.05 * apart && together < 0.025, "{together} and {apart}");
}

#[test]
fn a_short_series_borrows_the_weeks_pattern_and_a_new_one_is_unsure() {
    let (x, mut random) = (panel(12, 0..70), Random::new(0));
    let x = x.select_rows(&Vec::from_iter((0..x.rows()).filter(|&i| i >= 70 || i % 70 >= 67)));
    let truth = |row: &[f64]| {
        (3.0 + 0.3 * ((row[1] + 5.0) % 12.0) + 0.5 * f64::from((row[0] - START) % 7.0 == 2.0)).exp()
    };
    let y = Vec::from_iter(x.iter_rows().map(|row| truth(row) * (0.05 * random.normal()).exp()));
    let model = QuantileRegression::new()
        .fit_with(Data::new(&x, &y).kinds(&PANEL).time(0), &Context::new())
        .unwrap();
    // A Wednesday, which the short series has not had.
    let asked = Matrix::from_rows(&[[START + 72.0, 0.0], [START + 72.0, 12.0]]).unwrap();
    let found = model.predict(&asked, &[0.05, 0.5, 0.95]).unwrap();
    assert!((found[(0, 1)] / truth(asked.row(0)) - 1.0).abs() < 0.15, "{found:?}");
    assert!(
        found[(1, 2)] / found[(1, 0)] > 10.0 && (50.0..500.0).contains(&found[(1, 1)]),
        "{found:?}"
    );
}

#[test]
fn totals_over_a_horizon_and_over_series_have_the_spread_of_the_walks_and_their_shared_shocks() {
    // Each step has a variance of 1, of which half is shared by all 8 series, and the noise has 1.
    let (mut random, mut y) = (Random::new(0), Vec::new());
    let shared = Vec::from_iter((0..200).map(|_| random.normal()));
    for _ in 0..8 {
        let mut level = 0.0;
        for shock in &shared {
            level += (shock + random.normal()) / 2f64.sqrt();
            y.push(level + random.normal());
        }
    }
    let (past, future) = (panel(8, 0..200), panel(8, 200..228));
    let model = QuantileRegression::new()
        .fit_with(Data::new(&past, &y).kinds(&PANEL).time(0), &Context::new())
        .unwrap();
    let deviations = |by: Vec<usize>| {
        let ends = model.total_over_rows(&future, &[0.05, 0.95], Some(&by)).unwrap();
        Vec::from_iter(ends.iter_rows().map(|ends| (ends[1] - ends[0]) / 3.29))
    };
    // The filter knows the last level to a variance of 0.62.
    let of_series = ((1..=28).map(|k| f64::from(k * k)).sum::<f64>() + 0.62 * 784.0 + 28.0).sqrt();
    let ratio = mean(deviations((0..224).map(|i| i / 28).collect()).into_iter()) / of_series;
    assert!((0.75..1.4).contains(&ratio), "{ratio}");
    let of_date = (14.0_f64 * (64.0 + 8.0) / 2.0 + 8.0 * 1.62).sqrt();
    let ratio = deviations((0..224).map(|i| i % 28).collect())[13] / of_date;
    assert!((0.75..1.4).contains(&ratio), "{ratio}");
}

#[test]
fn draws_share_what_is_unknown_of_the_function_in_any_table() {
    let (x, y) = draw(200, 1, 0, |x, noise| (6.0 * x[0]).sin() + 0.1 * noise);
    let model = QuantileRegression::new().fit(&x, &y).unwrap();
    // More rows than are drawn at once. Far from the data they are wrong together, and within it they are not.
    let ratios = [0.5, 2.0].map(|at| {
        let (total, each) = (
            model.total_over_rows(&[at; 300], &[0.05, 0.95], None).unwrap(),
            model.interval(&[at], 0.9).unwrap(),
        );
        (total[(0, 1)] - total[(0, 0)]) / (300.0 * (each[(0, 1)] - each[(0, 0)]))
    });
    assert!((0.06..0.35).contains(&ratios[0]) && (0.85..1.1).contains(&ratios[1]), "{ratios:?}");
}

#[test]
fn a_rise_goes_on_as_a_line_and_a_fall_leaves_no_skew() {
    let rising =
        forecaster(220, |day, noise| 100.0 + 4.0 * day.saturating_sub(200) as f64 + 3.0 * noise);
    let median = medians(&rising, &[START + 247.0])[0];
    assert!((median - 288.0).abs() < 25.0, "{median}");
    let fallen = forecaster(207, |day, noise| 100.0 - 40.0 * f64::from(day >= 200) + 3.0 * noise);
    let found = fallen.predict(&[START + 210.0], &[0.05, 0.5, 0.95]).unwrap();
    assert!(rmse(found.as_slice(), &[55.0, 60.0, 65.0]) < 3.5, "{found:?}");
}

#[test]
fn the_mean_of_a_product_that_has_just_been_launched_is_its_new_level() {
    let (all, mut random) = (days(207), Random::new(0));
    let y =
        Vec::from_iter((0..200).map(|day| f64::from(day >= 190) * (100.0 + 5.0 * random.normal())));
    let model =
        MultiTaskRidge::new().fit_with(dated(&all[..200], &y).time(0), &Context::new()).unwrap();
    let forecasts = model.predict(&all[200..]).unwrap();
    assert!(rmse(forecasts.as_slice(), &[100.0; 7]) < 12.0, "{forecasts:?}");
}
