//! The columns that `vvrkhs predict` writes for each kind of model.

use anyhow::Result;
use vvrkhs::explain::Explainer;
use vvrkhs::internal::{Kind, Task};
use vvrkhs::table::Schema;
use vvrkhs::{Matrix, Model, Question};

use super::contributions::{self, Batch};
use super::costs;
use super::thetas::{only_for, requested};
use crate::arguments::{Predict, wrong_call};
use crate::console::Console;
use crate::dataset::output_names;
use crate::writer::{Cells, Columns};

/// The median and the central 90% interval, when no option asks for anything else.
const DEFAULT_LEVELS: [f64; 3] = [0.05, 0.5, 0.95];

/// Whether the answers are totals over rows. With several targets, `--total` alone sums those within each row.
pub(super) fn sums_rows(model: &Model, arguments: &Predict) -> bool {
    arguments.total_by.is_some() || (arguments.total && !matches!(model, Model::JointQuantile(_)))
}

/// A model, and what the options ask of it.
pub(super) struct Answers<'a> {
    model: &'a Model,
    arguments: &'a Predict,
    thetas: Vec<f64>,
    /// How 0, 1 and so on are written: as the classes, or as they are.
    words: Vec<String>,
    costs: Option<Vec<f64>>,
}

impl<'a> Answers<'a> {
    /// Refuses options that are for another kind of model.
    pub(super) fn new(model: &'a Model, arguments: &'a Predict, console: &Console) -> Result<Self> {
        let thetas = requested(&arguments.thetas, model)?;
        only_for(Task::Ridge, model, [("--std", arguments.std)])?;
        let for_quantiles = [
            ("--interval", !arguments.interval.is_empty()),
            ("--mean", arguments.mean && !matches!(model, Model::Survival(_))),
            ("--cdf", !arguments.cdf.is_empty()),
            ("--draws", arguments.draws.is_some()),
            ("--total", arguments.total),
            ("--total-by", arguments.total_by.is_some()),
        ];
        only_for(Task::Quantile, model, for_quantiles)?;
        let for_survival = [
            ("--hazard", arguments.hazard),
            ("--quantiles", !arguments.quantiles.is_empty()),
            ("--lasted", arguments.lasted.is_some()),
        ];
        only_for(Task::Survival, model, for_survival)?;
        if let Model::Survival(model) = model
            && let Some(time) = thetas.iter().find(|&&time| time > model.follow_up())
        {
            let end = model.follow_up();
            console.warn(format_args!(
                "the follow-up ends at {end}, so what happens by {time} is unknown, and NaN"
            ));
        }
        only_for(Task::Classify, model, [("--cost-matrix", arguments.cost_matrix.is_some())])?;
        if sums_rows(model, arguments) && (arguments.contributions || !arguments.keep.is_empty()) {
            return Err(wrong_call(
                "--keep and --contributions are of each row, and do not go with a total over rows",
            ));
        }
        if !arguments.sets.is_empty() && !matches!(model, Model::MultiClass(..)) {
            return Err(wrong_call("--sets is for a model of three or more classes"));
        }
        if matches!(model, Model::Custom(model) if model.anchors().points().cols() > 1 && !thetas.is_empty())
        {
            return Err(wrong_call("--at is for a θ of one number, and this model's has more"));
        }
        let words = match model.classes() {
            Some(classes) => classes.labels().iter().map(ToString::to_string).collect(),
            None => vec!["0".into(), "1".into()],
        };
        let costs = arguments.cost_matrix.as_ref().zip(model.classes());
        let costs = costs.map(|(path, classes)| costs::read(path, classes, console)).transpose()?;
        Ok(Self { model, arguments, thetas, words, costs })
    }

    /// About how many columns there are.
    pub(super) fn width(&self) -> usize {
        let each = 1 + self.thetas.len() + usize::from(self.arguments.draws.unwrap_or(0));
        let each = each + if self.arguments.contributions { 1 + self.model.columns() } else { 0 };
        self.model.outputs() * each + self.words.len() * (1 + self.arguments.sets.len())
    }

    /// The answers for a batch of rows. Totals over rows are `by` a number for each.
    pub(super) fn columns(
        &self,
        x: &Matrix,
        tasks: Option<&[usize]>,
        lasted: &[f64],
        schema: &Schema,
        by: Option<&[usize]>,
    ) -> vvrkhs::Result<Columns<'_>> {
        let thetas = &self.thetas[..];
        let at_each =
            |name: &'static str| thetas.iter().map(move |theta| format!("{name}@{theta}"));
        let mut columns = match self.model.kind() {
            Kind::Ridge(_) => self.means(x, tasks, schema)?,
            Kind::Quantile(_) | Kind::JointQuantile(_) => self.distribution(x, schema, by)?,
            Kind::Classify(..) if thetas.is_empty() => {
                let mut columns = self.words(["label".into()], Question::Class, x)?;
                columns.extend(self.numbers(["probability".into()], Question::Probability, x)?);
                columns
            }
            Kind::Classify(..) => self.words(at_each("label"), Question::Decisions(thetas), x)?,
            Kind::MultiClass(..) => self.classes(x)?,
            Kind::Survival(model) => self.survival(x, lasted, model.follow_up())?,
            Kind::Expectile(_) => {
                let levels = if thetas.is_empty() { &DEFAULT_LEVELS } else { thetas };
                self.numbers(
                    levels.iter().map(|level| format!("e{level}")),
                    Question::Expectiles(levels),
                    x,
                )?
            }
            Kind::Curves(_) if thetas.is_empty() => {
                self.numbers(output_names(self.model, Some(schema)), Question::Outputs, x)?
            }
            Kind::Curves(_) => self.numbers(at_each("curve"), Question::Curve(thetas), x)?,
            Kind::Custom(_) if thetas.is_empty() => {
                self.numbers(["mean".into()], Question::Mean, x)?
            }
            Kind::Custom(_) => self.numbers(at_each("h"), Question::Raw(thetas), x)?,
            Kind::Density(_) if thetas.is_empty() => {
                self.numbers(["level".into()], Question::Level, x)?
            }
            Kind::Density(_) => self.words(at_each("outlier"), Question::Outliers(thetas), x)?,
        };
        if let Some(costs) = &self.costs {
            columns.extend(self.words(["decision".into()], Question::CheapestClass(costs), x)?);
        }
        Ok(columns)
    }

    /// Adds the parts of one answer to the `columns`, and that answer if they lack it.
    pub(super) fn add_contributions(
        &self,
        explainer: &Explainer,
        batch: Batch<'_>,
        columns: &mut Columns<'_>,
    ) -> vvrkhs::Result<()> {
        contributions::add(self.model, (self.arguments, &self.thetas), explainer, batch, columns)
    }

    fn means(
        &self,
        x: &Matrix,
        tasks: Option<&[usize]>,
        schema: &Schema,
    ) -> vvrkhs::Result<Columns<'_>> {
        let (names, [means, deviations]) = match tasks {
            Some(tasks) => (
                schema.targets().to_vec(),
                [Question::OutputOf(tasks), Question::DeviationOf(tasks)],
            ),
            None => {
                (output_names(self.model, Some(schema)), [Question::Outputs, Question::Deviations])
            }
        };
        let mut columns = self.numbers(names.clone(), means, x)?;
        if self.arguments.std {
            columns.extend(self.numbers(
                names.iter().map(|name| format!("{name}_std")),
                deviations,
                x,
            )?);
        }
        Ok(columns)
    }

    /// The median and the mean, when no option asks for anything else.
    fn survival(&self, x: &Matrix, lasted: &[f64], follow_up: f64) -> vvrkhs::Result<Columns<'_>> {
        let (Predict { mean, hazard, quantiles, .. }, times) = (self.arguments, &self.thetas[..]);
        let asks_nothing = times.is_empty() && quantiles.is_empty() && !mean;
        let levels = if asks_nothing { &[0.5] } else { &quantiles[..] };
        let horizons = if times.is_empty() { &[follow_up] } else { times };
        let asked = [
            (true, "survival@", times, Question::Survival { times, lasted }),
            (*hazard, "hazard@", times, Question::Hazard(times)),
            (true, "q", levels, Question::TimeQuantiles { levels, lasted }),
            (*mean || asks_nothing, "mean@", horizons, Question::MeanTime { horizons, lasted }),
        ];
        let mut columns = Vec::new();
        for (is_wanted, name, points, question) in asked {
            if is_wanted && !points.is_empty() {
                columns.extend(self.numbers(
                    points.iter().map(|point| format!("{name}{point}")),
                    question,
                    x,
                )?);
            }
        }
        Ok(columns)
    }

    fn classes(&self, x: &Matrix) -> vvrkhs::Result<Columns<'_>> {
        let of_each =
            |prefix: String| self.words.iter().map(move |class| format!("{prefix}_{class}"));
        let mut columns = self.words(["label".into()], Question::Class, x)?;
        columns.extend(self.numbers(of_each("probability".into()), Question::Probabilities, x)?);
        for &coverage in &self.arguments.sets {
            columns.extend(self.numbers(
                of_each(format!("set{coverage}")),
                Question::Sets(coverage),
                x,
            )?);
        }
        Ok(columns)
    }

    fn distribution(
        &self,
        x: &Matrix,
        schema: &Schema,
        by: Option<&[usize]>,
    ) -> vvrkhs::Result<Columns<'_>> {
        let (Predict { interval, mean, cdf, draws, seed, total, .. }, targets) =
            (self.arguments, self.model.outputs());
        let prefixes = match self.model {
            _ if *total || by.is_some() => vec!["total_".into()],
            Model::JointQuantile(_) => output_names(self.model, Some(schema))
                .iter()
                .map(|name| format!("{name}_"))
                .collect(),
            _ => vec![String::new()],
        };
        let mut columns = Vec::new();
        let mut ask = |names: Vec<String>, question| {
            let names = names
                .iter()
                .flat_map(|name| prefixes.iter().map(move |prefix| format!("{prefix}{name}")));
            let answers = if *total || by.is_some() {
                self.of_total(question, x, by)?
            } else {
                self.model.answer(question, x)?
            };
            columns.extend(named(names, &answers, Cells::Numbers));
            vvrkhs::Result::Ok(())
        };
        let asks_nothing = self.thetas.is_empty()
            && interval.is_empty()
            && !mean
            && cdf.is_empty()
            && draws.is_none();
        let levels = if asks_nothing { &DEFAULT_LEVELS } else { &self.thetas[..] };
        if !levels.is_empty() {
            ask(
                levels.iter().map(|level| format!("q{level}")).collect(),
                Question::Quantiles(levels),
            )?;
        }
        for &coverage in interval {
            ask(
                ["lower", "upper"].map(|end| format!("{end}{coverage}")).into(),
                Question::Interval(coverage),
            )?;
        }
        if *mean {
            ask(vec!["mean".into()], Question::Mean)?;
        }
        let values = Vec::from_iter(cdf.iter().map(|&y| vec![y; x.rows() * targets]));
        for (y, values) in cdf.iter().zip(&values) {
            ask(vec![format!("cdf{y}")], Question::Cdf(values))?;
        }
        if let &Some(draws) = draws {
            let question = Question::Draws { count: draws.into(), seed: *seed };
            ask((1..=draws).map(|draw| format!("draw{draw}")).collect(), question)?;
        }
        Ok(columns)
    }

    /// The same question, of the sum over the targets, and over the rows that have one number `by`.
    fn of_total(
        &self,
        question: Question<'_>,
        x: &Matrix,
        by: Option<&[usize]>,
    ) -> vvrkhs::Result<Matrix> {
        let quantiles = |levels: &[f64]| {
            let question = if by.is_some() {
                Question::TotalOverRows { levels, by }
            } else {
                Question::Total(levels)
            };
            self.model.answer(question, x)
        };
        match question {
            Question::Quantiles(levels) => quantiles(levels),
            Question::Interval(coverage) => {
                quantiles(&[0.5 - coverage / 2.0, 0.5 + coverage / 2.0])
            }
            mean_or_draws => {
                let (each, targets) = (self.model.answer(mean_or_draws, x)?, self.model.outputs());
                let totals = by.and_then(|by| by.iter().max()).map_or(x.rows(), |last| last + 1);
                let mut sums = Matrix::zeros(totals, each.cols() / targets);
                for (row, values) in each.iter_rows().enumerate() {
                    let pairs = sums
                        .row_mut(by.map_or(row, |by| by[row]))
                        .iter_mut()
                        .zip(values.chunks(targets));
                    pairs.for_each(|(sum, values)| *sum += values.iter().sum::<f64>());
                }
                Ok(sums)
            }
        }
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
        let word = |number: f64| self.words[number as usize].as_str();
        let cells = |numbers: Vec<f64>| Cells::Texts(numbers.into_iter().map(word).collect());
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
