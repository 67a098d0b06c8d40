//! How a default fit is trained, timed and scored on one table. `docs/data.md` defines each measure.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context as _, Result, ensure};
use cpu_time::ThreadTime;
use vvrkhs::score::ProbabilityScore;
use vvrkhs::table::{Observations, Roles};
use vvrkhs::{
    Context, CostClassification, Data, Estimator, LevelSetEstimation, Matrix, Model,
    MultiTaskRidge, QuantileRegression, Question, SurvivalRegression,
};

use crate::exchange::Answer;
use crate::score;
use crate::sets::{LEVELS, Set};

/// A function of this module.
pub type Protocol = fn(&Set, Stores) -> Result<Outcome>;

/// What a model holds of its training rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Stores {
    Blends,
    Rows,
}

impl Stores {
    fn rows(self) -> bool {
        self == Self::Rows
    }
}

pub struct Outcome {
    /// The name of the loss in `results.csv`.
    pub measure: &'static str,
    pub loss: f64,
    /// Processor seconds on one thread, for encoding, fitting and predicting.
    pub seconds: f64,
    /// One fit, or one for each origin of a forecast.
    pub fits: Vec<Fit>,
}

pub struct Fit {
    pub model: Model,
    pub train: Observations,
    pub test: Observations,
    pub predictions: Matrix,
}

/// What one fit is to learn and answer.
struct Plan {
    estimator: Estimator,
    question: Question<'static>,
    roles: Roles,
    tested: Range<usize>,
}

impl Plan {
    fn new(set: &Set, estimator: impl Into<Estimator>, question: Question<'static>) -> Self {
        Self { estimator: estimator.into(), question, roles: Roles::new(), tested: set.tested() }
    }

    /// Quantiles of the `tested` rows, with the first column as the time.
    fn forecast(set: &Set, stores: Stores, tested: Range<usize>) -> Self {
        let plan = Self::new(
            set,
            QuantileRegression::new().keep_rows(stores.rows()),
            Question::Quantiles(&LEVELS),
        );
        Self { roles: Roles::new().time(&set.names[0]), tested, ..plan }
    }

    /// `prepare` may change the training rows before they are fitted.
    fn fit(self, set: &Set, prepare: impl FnOnce(&mut Observations)) -> Result<Fit> {
        let has_classes = matches!(self.question, Question::Probability | Question::Probabilities);
        let [mut train, test] =
            set.split(self.tested, self.roles, (&self.estimator, has_classes))?;
        prepare(&mut train);
        let data = match self.question {
            Question::Level => Data::unlabelled(&train.x),
            _ => train.data(),
        };
        let model = self.estimator.fit(data, &Context::new().threads(1))?;
        let predictions = model.answer(self.question, &test.x)?;
        Ok(Fit { model, train, test, predictions })
    }
}

/// Runs `work` in a pool of one thread, which its fits stay in, so that this thread's clock counts all of it.
pub fn on_one_thread<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<(T, f64)> {
    let (result, seconds) = Context::new().threads(1).run(|| {
        let start = ThreadTime::now();
        Ok((work(), start.elapsed().as_secs_f64()))
    })?;
    Ok((result?, seconds))
}

/// Times the `fits`, and averages their `loss`.
fn measure(
    measure: &'static str,
    fits: impl FnOnce() -> Result<Vec<Fit>> + Send,
    loss: impl Fn(&Fit) -> Result<f64>,
) -> Result<Outcome> {
    let (fits, seconds) = on_one_thread(fits)?;
    let loss = score::mean(fits.iter().map(loss).collect::<Result<Vec<_>>>()?);
    Ok(Outcome { measure, loss, seconds, fits })
}

/// The protocols that differ only in their plan and their measure.
fn hold_out(set: &Set, name: &'static str, plan: Plan) -> Result<Outcome> {
    let fit = || Ok(vec![plan.fit(set, |_| ())?]);
    measure(name, fit, |fit| Ok(loss(name, &fit.test, &fit.predictions)))
}

fn loss(measure: &str, test: &Observations, predictions: &Matrix) -> f64 {
    let squared_error = || score::mean_squared_error(test.y.as_slice(), predictions.as_slice());
    match measure {
        "pinball" => score::pinball(test.y.as_slice(), predictions, &LEVELS),
        "deviance" => score::poisson_deviance(test.y.as_slice(), predictions.as_slice()),
        "rmse" => squared_error().sqrt(),
        "brier" if predictions.cols() == 1 => squared_error(),
        "brier" => score::brier(&test.classes(), predictions),
        _ => unreachable!("{measure} takes more than the targets and the predictions"),
    }
}

impl Outcome {
    /// The loss and the processor seconds of a peer of `scripts/tables.py` at the same work.
    pub fn of_peer(&self, set: &Set, peer: &str, refresh: bool) -> Result<[f64; 2]> {
        let Fit { test, predictions, .. } = &self.fits[0];
        let work = match (self.measure, predictions.cols()) {
            ("pinball", _) => "quantiles",
            ("rmse", _) => "mean",
            (_, 1) => "classes",
            _ => "more_classes",
        };
        let Answer { predictions, figures } =
            set.peer(&format!("{peer}_{work}"), set.tested(), refresh)?;
        Ok([loss(self.measure, test, &predictions), figures.get("work_cpu_seconds")])
    }
}

pub fn quantiles(set: &Set, stores: Stores) -> Result<Outcome> {
    let plan = Plan::new(
        set,
        QuantileRegression::new().keep_rows(stores.rows()),
        Question::Quantiles(&LEVELS),
    );
    hold_out(set, "pinball", plan)
}

pub fn ridge(set: &Set, stores: Stores) -> Result<Outcome> {
    hold_out(
        set,
        "rmse",
        Plan::new(set, MultiTaskRidge::new().keep_rows(stores.rows()), Question::Outputs),
    )
}

pub fn classes(set: &Set, stores: Stores) -> Result<Outcome> {
    let classifier = Estimator::from(CostClassification::new().keep_rows(stores.rows()));
    let plan = match set.distinct_targets() {
        2 => Plan::new(set, classifier, Question::Probability),
        count => Plan::new(set, classifier.for_outputs(count), Question::Probabilities),
    };
    hold_out(set, "brier", plan)
}

pub fn ridge_or_classes(set: &Set, stores: Stores) -> Result<Outcome> {
    if set.has_classes() { classes(set, stores) } else { ridge(set, stores) }
}

/// The last input is the exposure.
pub fn counts(set: &Set, stores: Stores) -> Result<Outcome> {
    let plan = Plan::new(set, MultiTaskRidge::new().keep_rows(stores.rows()), Question::Outputs);
    let roles = Roles::new().exposure(&set.names[set.names.len() - 2]);
    hold_out(set, "deviance", Plan { roles, ..plan })
}

/// The last two columns are the time and the event. The horizons are the deciles of the training rows' events.
pub fn survival(set: &Set, stores: Stores) -> Result<Outcome> {
    let time = &set.names[set.names.len() - 2];
    let plan = Plan {
        roles: Roles::new().target(time),
        ..Plan::new(set, SurvivalRegression::new().keep_rows(stores.rows()), Question::Mean)
    };
    let brier = |Fit { model, train, test, .. }: &Fit| {
        let mut events = Vec::from_iter(train.y.iter_rows().filter(|y| y[1] == 1.0).map(|y| y[0]));
        events.sort_by(f64::total_cmp);
        let horizons =
            Vec::from_iter((1..10).map(|tenths| events[tenths * (events.len() - 1) / 10]));
        let Model::Survival(model) = model else { unreachable!("the plan is of survival") };
        Ok(model.score(test.data(), &horizons)?.brier)
    };
    measure("survival_brier", || Ok(vec![plan.fit(set, |_| ())?]), brier)
}

/// The processor seconds of a ridge on the times of the same rows.
pub fn ridge_seconds(Fit { train, test, .. }: &Fit) -> Result<f64> {
    let (mut rows, context) = (train.clone(), Context::new().threads(1));
    rows.y = Matrix::from_column(train.y.column(0));
    Ok(on_one_thread(|| {
        Ok(MultiTaskRidge::new().fit_with(rows.data(), &context)?.predict(&test.x)?)
    })?
    .1)
}

pub fn outliers_among_clean_rows(set: &Set, stores: Stores) -> Result<Outcome> {
    outliers(set, stores, "auc_clean", false)
}

pub fn outliers_among_all_rows(set: &Set, stores: Stores) -> Result<Outcome> {
    outliers(set, stores, "auc_mixed", true)
}

/// The loss is 1 − the ROC area: the share of pairs in which a normal row ranks as the stranger.
fn outliers(set: &Set, stores: Stores, name: &'static str, contaminated: bool) -> Result<Outcome> {
    let choose = |train: &mut Observations| {
        let kept = (0..train.y.rows()).filter(|&row| contaminated || train.y[(row, 0)] == 0.0);
        *train = train.select(&Vec::from_iter(kept));
    };
    let plan = Plan::new(
        set,
        LevelSetEstimation::new().keep_rows(stores.rows()).contaminated(contaminated),
        Question::Level,
    );
    let misranked = |Fit { test, predictions, .. }: &Fit| {
        let is_normal = Vec::from_iter(test.positives().into_iter().map(|is_outlier| !is_outlier));
        let area = ProbabilityScore::new(&is_normal, predictions.as_slice(), None)?.auc;
        Ok(1.0 - area.context("the test rows are all of one kind")?)
    };
    measure(name, || Ok(vec![plan.fit(set, choose)?]), misranked)
}

fn forecasts(
    set: &Set,
    stores: Stores,
    blocks: impl IntoIterator<Item = Range<usize>>,
) -> Result<Vec<Fit>> {
    blocks.into_iter().map(|block| Plan::forecast(set, stores, block).fit(set, |_| ())).collect()
}

/// Each of the last three blocks is forecast from all rows before it.
pub fn series(set: &Set, stores: Stores) -> Result<Outcome> {
    let horizon = (set.rows() / 20).max(12);
    let starts = [3, 2, 1].map(|back| set.rows() - back * horizon);
    let fits = || forecasts(set, stores, starts.map(|start| start..start + horizon));
    measure("pinball", fits, |fit| Ok(loss("pinball", &fit.test, &fit.predictions)))
}

/// One model forecasts all series over each of the last two horizons. The columns begin with the date and the series.
pub fn panel(set: &Set, stores: Stores) -> Result<Outcome> {
    let (dates, series, y) = (set.column(0), set.column(1), set.numbers(set.names.len() - 1)?);
    ensure!(dates.is_sorted(), "the rows are not in time order");
    let starts =
        Vec::from_iter((0..dates.len()).filter(|&row| row == 0 || dates[row] != dates[row - 1]));
    let (season, horizon) = season_and_horizon(starts.iter().map(|&row| dates[row]))?;
    ensure!(starts.len() > 2 * horizon + season, "there are too few dates");
    let [first, second] = [2, 1].map(|back| starts[starts.len() - back * horizon]);
    let scaled_pinball = |Fit { train, test, predictions, .. }: &Fit| {
        let origin = train.rows.last().map_or(0, |row| row + 1);
        let mut pasts: HashMap<&str, Vec<f64>> = HashMap::new();
        (0..origin).for_each(|row| pasts.entry(series[row]).or_default().push(y[row]));
        let unit = |row: usize| {
            let past = pasts.get(series[origin + test.rows[row]]).map_or(&[][..], Vec::as_slice);
            score::mean(past.windows(season + 1).map(|lags| (lags[season] - lags[0]).abs()))
        };
        let units = Vec::from_iter((0..test.rows.len()).map(unit));
        let [y, quantiles] =
            [&test.y, predictions].map(|values| values.mapped(|row, _, value| value / units[row]));
        Ok(score::pinball(y.as_slice(), &quantiles, &LEVELS))
    };
    let fits = || forecasts(set, stores, [first..second, second..set.rows()]);
    measure("scaled_pinball", fits, scaled_pinball)
}

/// Both in steps, from the median gap between dates written as 2001-12-31.
fn season_and_horizon<'a>(dates: impl Iterator<Item = &'a str>) -> Result<(usize, usize)> {
    // Months of equal length are near enough to tell days from weeks, months and quarters.
    let day = |date: &str| -> Result<f64> {
        let parts = date.split('-').zip([365.25, 365.25 / 12.0, 1.0]);
        parts.map(|(part, days)| Ok(part.parse::<f64>()? * days)).sum()
    };
    let days = dates.map(day).collect::<Result<Vec<_>>>()?;
    ensure!(days.len() > 1, "there are too few dates");
    Ok(match score::median(days.windows(2).map(|pair| pair[1] - pair[0])) {
        ..3.0 => (7, 28),
        ..15.0 => (52, 13),
        ..45.0 => (12, 12),
        ..150.0 => (4, 8),
        _ => (1, 5),
    })
}
