//! How the edges of our distributions hold, pooled over tables.

use anyhow::Result;
use vvrkhs::explain::Explainer;
use vvrkhs::kernels::internal::stats::{self, Sorted};
use vvrkhs::score::{ProbabilityScore, TailScore};
use vvrkhs::table::Observations;
use vvrkhs::{ColumnKind, Matrix, ModelFile, Question};

use crate::protocol::Fit;
use crate::score;
use crate::table::Table;

const LEVELS: [f64; 6] = [0.001, 0.01, 0.99, 0.999, 0.05, 0.95];
/// A target is continuous if no value has more of the training rows than this.
const LARGEST_TIE: f64 = 0.05;

/// What a fit predicted, and so which edges it has.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Means,
    Quantiles,
    Probabilities,
    Forecasts,
    /// The first two inputs are the date and the series.
    Panels,
}

#[derive(Default)]
pub(super) struct Edges {
    /// Test rows with a continuous target, and how many passed each of the first four levels.
    rows: f64,
    passed: [f64; 4],
    /// For each far row, whether the 90% interval covers it.
    far: Vec<f64>,
    /// For each table, how far the means of its training rows are from adding up to their targets.
    imbalances: Vec<f64>,
    /// For each continuous target, the share that the 90% interval covers when the most important column is blank.
    blanked: Vec<f64>,
    /// Among rows given under 0.01 for either class: the errors expected, and those found.
    rare: [f64; 2],
    /// Each table's log loss.
    log_losses: Vec<f64>,
    /// For each forecast, the share of its rows that the 90% interval covers.
    coverages: Vec<f64>,
    /// The same for each panel, over all its forecasts.
    panel_coverages: Vec<f64>,
    /// For each date's total and each series' total, whether the 90% interval covers it.
    totals: [Vec<f64>; 2],
}

impl Edges {
    pub(super) fn of(kind: Option<Kind>, fits: &[Fit]) -> Result<Self> {
        let mut edges = Self::default();
        for fit in fits {
            match kind {
                Some(Kind::Means) => edges.add_total(fit, Question::Outputs)?,
                Some(Kind::Quantiles) => edges.add_quantiles(fit)?,
                Some(Kind::Probabilities) => edges.add_probabilities(fit)?,
                Some(Kind::Forecasts) => edges.add_forecast(fit),
                Some(Kind::Panels) => edges.add_panel(fit)?,
                None => {}
            }
        }
        if let Some(Kind::Panels) = kind {
            edges.panel_coverages.push(score::mean(std::mem::take(&mut edges.coverages)));
        }
        Ok(edges)
    }

    pub(super) fn pooled<'a>(tables: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for table in tables {
            all.rows += table.rows;
            all.passed = std::array::from_fn(|k| all.passed[k] + table.passed[k]);
            all.rare = std::array::from_fn(|k| all.rare[k] + table.rare[k]);
            all.imbalances.extend(&table.imbalances);
            all.blanked.extend(&table.blanked);
            all.far.extend(&table.far);
            all.log_losses.extend(&table.log_losses);
            all.coverages.extend(&table.coverages);
            all.panel_coverages.extend(&table.panel_coverages);
            all.totals.iter_mut().zip(&table.totals).for_each(|(all, more)| all.extend(more));
        }
        all
    }

    /// A total that is near 0 is measured against that of the targets' sizes.
    fn add_total(&mut self, Fit { model, train, .. }: &Fit, question: Question<'_>) -> Result<()> {
        let (means, y) = (model.answer(question, &train.x)?, train.y.as_slice());
        let excess = means.as_slice().iter().zip(y).map(|(mean, y)| mean - y).sum::<f64>();
        self.imbalances.push(excess.abs() / y.iter().map(|y| y.abs()).sum::<f64>());
        Ok(())
    }

    fn add_blanked(&mut self, Fit { model, train, test, .. }: &Fit) -> Result<()> {
        let importance = Explainer::new(&ModelFile::new(model.clone()), &train.x)?.importance()?;
        let blank = stats::largest(importance.into_iter(), 1)[0];
        let x = test.x.mapped(|_, column, value| if column == blank { f64::NAN } else { value });
        let ends = model.answer(Question::Interval(0.9), &x)?;
        self.blanked.push(score::coverage(test.y.as_slice(), &ends.column(0), &ends.column(1)));
        Ok(())
    }

    fn add_quantiles(&mut self, fit: &Fit) -> Result<()> {
        self.add_total(fit, Question::Mean)?;
        let Fit { model, train, test, .. } = fit;
        let (y, quantiles) =
            (test.y.as_slice(), model.answer(Question::Quantiles(&LEVELS), &test.x)?);
        let shares = Sorted::new(train.y.as_slice(), &vec![1.0; train.y.rows()]).shares;
        if shares.iter().zip([0.0].iter().chain(&shares)).all(|(to, from)| to - from <= LARGEST_TIE)
        {
            self.add_blanked(fit)?;
            self.rows += y.len() as f64;
            for (k, passed) in self.passed.iter_mut().enumerate() {
                *passed +=
                    TailScore::of_quantiles(y, &quantiles.column(k), LEVELS[k], None)?.observed;
            }
        }
        let distances = nearest(train, &test.x);
        let mut rows: Vec<usize> = (0..y.len()).collect();
        rows.sort_by(|&a, &b| distances[b].total_cmp(&distances[a]));
        let covers =
            |&row: &usize| f64::from((quantiles[(row, 4)]..=quantiles[(row, 5)]).contains(&y[row]));
        self.far.extend(rows[..y.len() / 10].iter().map(covers));
        Ok(())
    }

    fn add_probabilities(&mut self, Fit { test, predictions, .. }: &Fit) -> Result<()> {
        let (observed, probabilities) = (test.positives(), predictions.as_slice());
        for level in [0.01, 0.99] {
            let tail = TailScore::of_probabilities(&observed, probabilities, level, None)?;
            self.rare = [self.rare[0] + tail.expected, self.rare[1] + tail.observed];
        }
        self.log_losses.push(ProbabilityScore::new(&observed, probabilities, None)?.log_loss);
        Ok(())
    }

    /// The first and last of the scored levels are 0.05 and 0.95.
    fn add_forecast(&mut self, Fit { test, predictions, .. }: &Fit) {
        let [lower, upper] = [0, predictions.cols() - 1].map(|level| predictions.column(level));
        self.coverages.push(score::coverage(test.y.as_slice(), &lower, &upper));
    }

    fn add_panel(&mut self, fit: &Fit) -> Result<()> {
        self.add_forecast(fit);
        let Fit { model, test, .. } = fit;
        for (column, covered) in self.totals.iter_mut().enumerate() {
            let labels = test.x.column(column);
            let values = Sorted::new(&labels, &vec![1.0; labels.len()]).values;
            let by = Vec::from_iter(
                labels.iter().map(|label| values.partition_point(|value| value < label)),
            );
            let ends = model
                .answer(Question::TotalOverRows { levels: &LEVELS[4..], by: Some(&by) }, &test.x)?;
            let mut totals = vec![0.0; values.len()];
            by.iter().zip(test.y.as_slice()).for_each(|(&total, y)| totals[total] += y);
            covered.extend(
                ends.iter_rows()
                    .zip(totals)
                    .map(|(ends, total)| f64::from((ends[0]..=ends[1]).contains(&total))),
            );
        }
        Ok(())
    }

    pub(super) fn report(&self, work: &str, table: &mut Table) {
        for (&level, passed) in LEVELS.iter().zip(self.passed).filter(|_| self.rows > 0.0) {
            let (name, percent) =
                (format!("{work}, rows past the {level} quantile, %"), 100.0 * passed / self.rows);
            if (0.005..0.995).contains(&level) {
                table.at_least(&name, percent, 0.7);
                table.at_most(&name, percent, 1.4);
            } else {
                table.at_most(&name, percent, 0.25);
            }
        }
        if let Some(worst) = self.imbalances.iter().copied().reduce(f64::max) {
            table.at_most(
                &format!("{work}, worst error of a training total, %"),
                100.0 * worst,
                2.0,
            );
        }
        if let Some(worst) = self.blanked.iter().copied().reduce(f64::min) {
            let name = format!("{work}, worst coverage without the most important column, %");
            table.at_least(&name, 100.0 * worst, 80.0);
        }
        if !self.far.is_empty() {
            table.at_least(
                &format!("{work}, coverage of the farthest tenth, %"),
                100.0 * score::mean(self.far.iter().copied()),
                86.0,
            );
        }
        if !self.log_losses.is_empty() {
            let [expected, found] = self.rare;
            table.at_most(
                &format!("{work}, errors at under 0.01, over the {expected:.1} expected"),
                found / expected,
                1.3,
            );
            let log_loss = score::geometric_mean(self.log_losses.iter().copied());
            table.note(format!("{work}: the geometric mean of the log losses is {log_loss:.4}."));
        }
        if !self.panel_coverages.is_empty() {
            let percents = || self.panel_coverages.iter().map(|share| 100.0 * share);
            table.at_least(
                &format!("{work}, least coverage of the 90% interval, %"),
                percents().fold(100.0, f64::min),
                83.0,
            );
            table.at_most(
                &format!("{work}, greatest coverage of the 90% interval, %"),
                percents().fold(0.0, f64::max),
                96.0,
            );
            for (name, covered) in ["date", "series"].into_iter().zip(&self.totals) {
                let percent = 100.0 * score::mean(covered.iter().copied());
                table.at_least(
                    &format!("{work}, coverage of the total of each {name}, %"),
                    percent,
                    82.0,
                );
            }
        }
        if !self.coverages.is_empty() {
            let percent = 100.0 * score::mean(self.coverages.iter().copied());
            table.at_least(&format!("{work}, mean coverage of the 90% interval, %"), percent, 83.0);
        }
    }
}

/// Each new row's squared distance from the nearest training row. Numbers count in their deviations, and another
/// category, or a gap against a value, as 2.
fn nearest(train: &Observations, new: &Matrix) -> Vec<f64> {
    let unit = |column: usize| {
        let values =
            Vec::from_iter(train.x.column(column).into_iter().filter(|value| !value.is_nan()));
        let is_amount =
            train.kinds.as_ref().is_none_or(|kinds| kinds[column] != ColumnKind::Category);
        Some(stats::moments(&values, &vec![1.0; values.len()]).1)
            .filter(|&unit| is_amount && unit > 0.0)
    };
    let units: Vec<Option<f64>> = (0..new.cols()).map(unit).collect();
    let apart = |((a, b), unit): ((&f64, &f64), &Option<f64>)| match unit {
        Some(unit) if !(a - b).is_nan() => ((a - b) / unit).powi(2),
        _ => 2.0 * f64::from(a.to_bits() != b.to_bits()),
    };
    let distance = |a: &[f64], b: &[f64]| a.iter().zip(b).zip(&units).map(apart).sum::<f64>();
    new.iter_rows()
        .map(|row| train.x.iter_rows().map(|other| distance(row, other)).fold(f64::MAX, f64::min))
        .collect()
}
