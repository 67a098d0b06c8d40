//! The columns that `vvrkhs predict` writes for each kind of model.

use anyhow::Result;
use vvrkhs::internal::Task;
use vvrkhs::table::Schema;
use vvrkhs::{Matrix, Model, Question};

use super::thetas::{only_for, requested};
use crate::arguments::Predict;
use crate::dataset::output_names;
use crate::writer::{Cells, Columns};

/// The median and the central 90% interval, when no option asks for anything else.
const DEFAULT_LEVELS: [f64; 3] = [0.05, 0.5, 0.95];

/// A model, and what the options ask of it.
pub(super) struct Answers<'a> {
    model: &'a Model,
    arguments: &'a Predict,
    thetas: Vec<f64>,
    /// How no and yes are written: as the classes, or as 0 and 1.
    words: [String; 2],
}

impl<'a> Answers<'a> {
    /// Refuses options that are for another kind of model.
    pub(super) fn new(model: &'a Model, arguments: &'a Predict) -> Result<Self> {
        let thetas = requested(&arguments.thetas, model)?;
        only_for(Task::Ridge, model, [("--std", arguments.std)])?;
        let for_quantiles = [
            ("--interval", !arguments.interval.is_empty()),
            ("--mean", arguments.mean),
            ("--cdf", !arguments.cdf.is_empty()),
            ("--draws", arguments.draws.is_some()),
        ];
        only_for(Task::Quantile, model, for_quantiles)?;
        let words = match model.classes() {
            Some(classes) => [classes.negative(), classes.positive()].map(ToString::to_string),
            None => ["0", "1"].map(String::from),
        };
        Ok(Self { model, arguments, thetas, words })
    }

    /// About how many columns there are.
    pub(super) fn width(&self) -> usize {
        self.model.outputs() + self.thetas.len() + usize::from(self.arguments.draws.unwrap_or(0))
    }

    /// The answers for a batch of rows, which follows `done` others.
    pub(super) fn columns(
        &self,
        x: &Matrix,
        tasks: Option<&[usize]>,
        schema: &Schema,
        done: u64,
    ) -> vvrkhs::Result<Columns<'_>> {
        let thetas = &self.thetas[..];
        let at_each =
            |name: &'static str| thetas.iter().map(move |theta| format!("{name}@{theta}"));
        match self.model.kind().task() {
            Task::Ridge => self.means(x, tasks, schema),
            Task::Quantile => self.distribution(x, done),
            Task::Classify if thetas.is_empty() => {
                let mut columns = self.words(["label".into()], Question::Class, x)?;
                columns.extend(self.numbers(["probability".into()], Question::Probability, x)?);
                Ok(columns)
            }
            Task::Classify => self.words(at_each("label"), Question::Decisions(thetas), x),
            Task::Density if thetas.is_empty() => {
                self.numbers(["level".into()], Question::Level, x)
            }
            Task::Density => self.words(at_each("outlier"), Question::Outliers(thetas), x),
        }
    }

    fn means(
        &self,
        x: &Matrix,
        tasks: Option<&[usize]>,
        schema: &Schema,
    ) -> vvrkhs::Result<Columns<'_>> {
        let names = match tasks {
            Some(_) => schema.targets().to_vec(),
            None => output_names(self.model, Some(schema)),
        };
        let of_own_task = |question| {
            self.model.answer(question, x).map(|all| match tasks {
                Some(tasks) => Matrix::from_fn(all.rows(), 1, |row, _| all[(row, tasks[row])]),
                None => all,
            })
        };
        let mut columns = named(names.clone(), &of_own_task(Question::Outputs)?, Cells::Numbers);
        if self.arguments.std {
            let names = names.iter().map(|name| format!("{name}_std"));
            columns.extend(named(names, &of_own_task(Question::Deviations)?, Cells::Numbers));
        }
        Ok(columns)
    }

    fn distribution(&self, x: &Matrix, done: u64) -> vvrkhs::Result<Columns<'_>> {
        let quantiles = |levels: &[f64]| {
            let names = levels.iter().map(|level| format!("q{level}"));
            self.numbers(names, Question::Quantiles(levels), x)
        };
        let mut columns =
            if self.thetas.is_empty() { Vec::new() } else { quantiles(&self.thetas)? };
        for &coverage in &self.arguments.interval {
            let names = ["lower", "upper"].map(|end| format!("{end}{coverage}"));
            columns.extend(self.numbers(names, Question::Interval(coverage), x)?);
        }
        if self.arguments.mean {
            columns.extend(self.numbers(["mean".into()], Question::Mean, x)?);
        }
        for &y in &self.arguments.cdf {
            columns.extend(self.numbers(
                [format!("cdf{y}")],
                Question::Cdf(&vec![y; x.rows()]),
                x,
            )?);
        }
        if let Some(draws) = self.arguments.draws {
            // Each batch needs a stream of its own.
            let question =
                Question::Draws { count: draws.into(), seed: self.arguments.seed ^ (done << 32) };
            columns.extend(self.numbers(
                (1..=draws).map(|draw| format!("draw{draw}")),
                question,
                x,
            )?);
        }
        if columns.is_empty() { quantiles(&DEFAULT_LEVELS) } else { Ok(columns) }
    }

    fn numbers(
        &self,
        names: impl IntoIterator<Item = String>,
        question: Question<'_>,
        x: &Matrix,
    ) -> vvrkhs::Result<Columns<'_>> {
        Ok(named(names, &self.model.answer(question, x)?, Cells::Numbers))
    }

    fn words(
        &self,
        names: impl IntoIterator<Item = String>,
        question: Question<'_>,
        x: &Matrix,
    ) -> vvrkhs::Result<Columns<'_>> {
        let word = |flag: f64| self.words[usize::from(flag == 1.0)].as_str();
        let cells = |flags: Vec<f64>| Cells::Texts(flags.into_iter().map(word).collect());
        Ok(named(names, &self.model.answer(question, x)?, cells))
    }
}

fn named<'a>(
    names: impl IntoIterator<Item = String>,
    values: &Matrix,
    cells: impl Fn(Vec<f64>) -> Cells<'a>,
) -> Columns<'a> {
    names.into_iter().enumerate().map(|(k, name)| (name, cells(values.column(k)))).collect()
}
