use vvrkhs_solvers::shard::{self, Shards};
use vvrkhs_solvers::{
    Context, Data, Error, Kernel, Matrix, MultiTaskRidge, OperatorKernel, Result, RidgeModel,
    Route, TaskCoupling,
};

use crate::{distance, normal, rmse, waves};

fn coupled() -> OperatorKernel {
    OperatorKernel::separable(
        Kernel::matern52(1.5).unwrap(),
        TaskCoupling::mixed_effect(2, 0.5).unwrap(),
    )
}

#[test]
fn each_approximation_converges_to_the_exact_model() {
    let x = normal(150, 2, 0);
    let y = waves(&x, 0.1);
    for kernel in [
        coupled(),
        OperatorKernel::curl_free(2, 1.0).unwrap(),
        OperatorKernel::divergence_free(2, 1.0).unwrap(),
    ] {
        let ridge = MultiTaskRidge::new().kernel(kernel.clone()).lambda(0.01);
        let exact = ridge.fit(&x, &y).unwrap().predict(&x).unwrap();
        for (route, bound) in
            [(Route::Nystrom, 1e-5), (Route::Fourier, 0.05), (Route::FourierSobol, 0.02)]
        {
            let error = |rank| {
                let stored = serde_json::to_string(
                    &ridge.clone().route(route).rank(rank).fit(&x, &y).unwrap(),
                )
                .unwrap();
                rmse(
                    &serde_json::from_str::<RidgeModel>(&stored).unwrap().predict(&x).unwrap(),
                    &exact,
                )
            };
            let errors = [error(8), error(48), error(1200)];
            assert!(
                errors.is_sorted_by(|a, b| a > b) && errors[2] < bound,
                "{kernel}, {route:?}: {errors:?}"
            );
        }
    }
}

struct Cut<'a>(&'a Matrix, &'a Matrix, &'a [usize]);

impl Shards for Cut<'_> {
    fn rows(&self) -> usize {
        self.0.rows()
    }

    fn ask(&self, request: &[u8]) -> Result<Vec<u8>> {
        let answer = |ends: &[usize]| {
            let rows = Vec::from_iter(ends[0]..ends[1]);
            shard::answer(
                request,
                Data::new(&self.0.select_rows(&rows), &self.1.select_rows(&rows)),
                ends[0],
                &Context::new(),
            )
        };
        shard::merge(&self.2.windows(2).map(answer).collect::<Result<Vec<_>>>()?)
    }
}

#[test]
fn iterating_over_any_shards_gives_the_direct_solution() {
    let (x, new) = (normal(14_000, 2, 0), normal(50, 2, 1));
    for missing in [false, true] {
        let y = waves(&x, 0.5).mapped(|i, j, y| if missing && i % 3 == j { f64::NAN } else { y });
        let ridge = MultiTaskRidge::new().kernel(coupled()).lambda(1e-5).rank(410).tolerance(1e-10);
        let direct = ridge.clone().updatable(true).fit(&x, &y).unwrap().predict(&new).unwrap();
        for cuts in [&[0, 14_000][..], &[0, 0, 1, 8_007, 8_007, 14_000]] {
            let model = ridge.fit_sharded(&Cut(&x, &y, cuts), &Context::new()).unwrap();
            assert!(
                model.report().iterations > 2
                    && distance(&model.predict(&new).unwrap(), &direct) < 1e-7
            );
        }
    }
}

#[test]
fn an_error_on_a_shard_names_the_row_of_the_whole() {
    let (mut x, y) = (normal(20, 2, 0), normal(20, 1, 1));
    x[(17, 1)] = f64::INFINITY;
    let error =
        MultiTaskRidge::new().fit_sharded(&Cut(&x, &y, &[0, 10, 20]), &Context::new()).unwrap_err();
    assert!(matches!(error, Error::Entry { row: 17, column: 1, .. }), "{error}");
}

#[test]
fn more_rows_later_give_the_model_of_them_all() {
    let x = normal(300, 2, 0);
    let (y, first, rest) = (waves(&x, 0.1), Vec::from_iter(0..100), Vec::from_iter(100..300));
    let ridge = MultiTaskRidge::new()
        .kernel(coupled())
        .lambda(1e-3)
        .centres(normal(25, 2, 1))
        .updatable(true);
    let stored =
        serde_json::to_string(&ridge.fit(&x.select_rows(&first), &y.select_rows(&first)).unwrap())
            .unwrap();
    let earlier: RidgeModel = serde_json::from_str(&stored).unwrap();
    let updated = earlier
        .update(Data::new(&x.select_rows(&rest), &y.select_rows(&rest)), &Context::new())
        .unwrap();
    assert!(
        distance(&updated.predict(&x).unwrap(), &ridge.fit(&x, &y).unwrap().predict(&x).unwrap())
            < 1e-9
    );
    assert_eq!(updated.report().rows, 300);
}

#[test]
fn the_budget_picks_the_route_or_refuses() {
    let x = normal(200_000, 2, 0);
    let (y, context) = (waves(&x, 0.3), Context::new().memory(1_000_000_000));
    let ridge = MultiTaskRidge::new()
        .length_scale(2.0)
        .kernel(vvrkhs_solvers::KernelFamily::Gaussian)
        .coupling(vvrkhs_solvers::Coupling::MixedEffect(0.0));
    let model = ridge.fit_with(Data::new(&x, &y), &context).unwrap();
    assert_eq!(model.report().route, Route::Nystrom);
    assert!(rmse(&model.predict(&x).unwrap(), &waves(&x, 0.0)) < 0.01);
    for demanding in [
        ridge.clone().plain(true),
        ridge.clone().route(Route::Kronecker),
        ridge.lambda(1e-3).rank(20_000),
    ] {
        assert!(matches!(
            demanding.fit_with(Data::new(&x, &y), &context),
            Err(Error::Memory { .. })
        ));
    }
}
