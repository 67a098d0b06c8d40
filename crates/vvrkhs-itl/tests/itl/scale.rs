use vvrkhs_itl::shard::{self, Shards};
use vvrkhs_itl::{
    Context, CostClassification, Data, Error, Kernel, LevelSetEstimation, Matrix, MeanStage,
    QuantileRegression, Result, Route,
};

use crate::{distance, fan, labels, mean, normal};

struct Cut<'a>(&'a [f64], Option<&'a [f64]>, &'a [usize]);

impl Shards for Cut<'_> {
    fn rows(&self) -> usize {
        self.0.len()
    }

    fn ask(&self, request: &[u8]) -> Result<Vec<u8>> {
        let answer = |ends: &[usize]| {
            let x = &self.0[ends[0]..ends[1]];
            shard::answer(
                request,
                self.1.map_or(Data::unlabelled(x), |y| Data::new(x, &y[ends[0]..ends[1]])),
                ends[0],
                &Context::new(),
            )
        };
        shard::merge(&self.2.windows(2).map(answer).collect::<Result<Vec<_>>>()?)
    }
}

#[test]
fn results_do_not_depend_on_how_rows_are_sharded() {
    const CUTS: [usize; 5] = [0, 0, 17, 30_001, 52_000];
    let ((x, y), new, context) = (fan(52_000, 0), [1.0, 4.0, 9.5], Context::new());
    let classes: Vec<f64> = y.iter().map(|&y| f64::from(y > 0.0)).collect();
    let single =
        QuantileRegression::new().residual_stage(false).length_scale(1.5).lambda(1e-5).rank(20);
    let double = QuantileRegression::new()
        .mean(MeanStage::new().rank(20).neighbours(0).length_scale(3.0))
        .lambda(1e-4)
        .rank(16);
    for settings in [single, double] {
        let models =
            [settings.fit(&x, &y), settings.fit_sharded(&Cut(&x, Some(&y), &CUTS), &context)];
        let [here, there] =
            models.map(|model| model.unwrap().predict(&new, &[0.5]).unwrap().into_vec());
        assert!(
            distance(&here, &there) < 1e-5 && distance(&here, &new.map(|x| x * x.sin())) < 0.2,
            "{here:?} {there:?}"
        );
    }
    let settings = CostClassification::new().length_scale(1.5).lambda(1e-4).rank(20);
    let models = [
        settings.fit_with(Data::new(&x, &classes), &context),
        settings.fit_sharded(&Cut(&x, Some(&classes), &CUTS), &context),
    ];
    let [here, there] = models.map(|model| model.unwrap().probability(&new).unwrap());
    assert!(distance(&here, &there) < 1e-5);
    let settings =
        LevelSetEstimation::new().length_scale(2.0).cross_calibrate(false).rank(20).tolerance(0.01);
    let [here, there] = [settings.fit(&y), settings.fit_sharded(&Cut(&y, None, &CUTS), &context)]
        .map(|model| model.unwrap().level(&new).unwrap());
    assert!(distance(&here, &there) < 1e-3, "{here:?} {there:?}");
}

#[test]
fn streaming_under_a_small_budget_reaches_the_same_optimum() {
    let x = normal(3000, 2, 0);
    let y: Vec<f64> = labels(&x, 0).into_iter().map(f64::from).collect();
    let settings = CostClassification::new()
        .length_scale(1.0)
        .lambda(1e-3)
        .centres(normal(40, 2, 1))
        .tolerance(1e-8);
    let [stored, streamed] = [Context::new(), Context::new().memory(400_000)]
        .map(|context| settings.fit_with(Data::new(&x, &y), &context).unwrap());
    assert!(
        (stored.report().smoothed_objective / streamed.report().smoothed_objective - 1.0).abs()
            < 1e-7
    );
    assert!(distance(&stored.probability(&x).unwrap(), &streamed.probability(&x).unwrap()) < 1e-3);
}

#[test]
fn each_approximation_converges_to_the_exact_model() {
    let (x, y) = fan(200, 0);
    let plain = QuantileRegression::new()
        .plain(true)
        .kernel(Kernel::matern52(1.5).unwrap())
        .lambda(1e-3)
        .anchors(8)
        .smoothing(0.2);
    let predict = |settings: QuantileRegression| -> Matrix {
        settings.fit(&x, &y).unwrap().predict(&x, &[0.3, 0.7]).unwrap()
    };
    let exact = predict(plain.clone());
    for (route, bound) in
        [(Route::Nystrom, 0.002), (Route::Fourier, 0.15), (Route::FourierSobol, 0.03)]
    {
        let error = |rank| {
            mean(
                predict(plain.clone().route(route).rank(rank))
                    .mapped(|i, j, q| (q - exact[(i, j)]).abs())
                    .into_vec(),
            )
        };
        let errors = [error(4), error(14), error(1000)];
        assert!(errors.is_sorted_by(|a, b| a > b) && errors[2] < bound, "{route:?}: {errors:?}");
    }
}

#[test]
fn an_exact_fit_past_the_budget_is_refused() {
    let ((x, y), context) = (fan(200_000, 0), Context::new().memory(1_000_000_000));
    let refused = QuantileRegression::new().plain(true).fit_with(Data::new(&x, &y), &context);
    assert!(matches!(refused, Err(Error::Memory { .. })));
}

#[test]
fn stated_bounds_are_checked_on_every_row_of_every_shard() {
    let (x, mut y) = fan(200_000, 0);
    let settings = QuantileRegression::new().lower_bound(-50.0).length_scale(1.5).rank(10);
    for row in [7, 90_001, 199_999] {
        let kept = std::mem::replace(&mut y[row], -60.0);
        let shards = Cut(&x, Some(&y), &[0, 80_000, 200_000]);
        let message = settings.fit_sharded(&shards, &Context::new()).unwrap_err().to_string();
        assert!(message.contains(&format!("-60 at row {row}")), "{message}");
        y[row] = kept;
    }
}
