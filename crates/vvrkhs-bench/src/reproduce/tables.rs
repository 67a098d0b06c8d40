//! Default fits on real tables as they come, against tree ensembles.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use flate2::read::GzDecoder;
use vvrkhs::table::{Observations, Roles, Survey, Table as Frame, Warnings};
use vvrkhs::{
    Classes, Context, CostClassification, Estimator, Matrix, MultiTaskRidge, QuantileRegression,
    Question,
};

use super::Options;
use crate::exchange::{Answer, Figures};
use crate::side::{finish, python};
use crate::table::{Table, cells, figure};
use crate::{score, workplace};

const LEVELS: [f64; 10] = [0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95];

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Quantiles,
    Ridge,
    Classes,
}

/// A table whose first 70% of rows train, and whose target is last.
struct Set {
    name: String,
    path: PathBuf,
    names: Vec<String>,
    records: Vec<Vec<String>>,
}

/// Our loss over the best peer's, and the processor seconds of our side and of CatBoost.
struct Outcome {
    ratio: f64,
    seconds: [f64; 2],
}

pub fn against_trees(options: &Options) -> Result<Table> {
    let header =
        ["work", "set", "rows", "ours", "best peer", "its loss", "ratio", "ours, s", "CatBoost, s"];
    let mut table = Table::new(&header);
    let parts = [
        ("quantiles", "regression", &[Work::Quantiles][..], [0.93, 1.05]),
        ("ridge", "regression", &[Work::Ridge], [0.95, 1.10]),
        ("two classes", "binary", &[Work::Classes], [0.99, 1.10]),
        ("uncut", "whole", &[Work::Quantiles, Work::Ridge, Work::Classes], [1.0, 1.05]),
    ];
    for (title, folder, works, [most_score, most_ratio]) in parts {
        let mut outcomes = Vec::new();
        for set in sets(options, folder)? {
            for &work in works
                .iter()
                .filter(|&&work| works.len() == 1 || (work == Work::Classes) != set.has_amounts())
            {
                outcomes.push(compare(work, &set, options, &mut table)?);
            }
        }
        if outcomes.is_empty() {
            continue;
        }
        let ratios = || outcomes.iter().map(|outcome| outcome.ratio);
        // Each ratio is held within limits, so that no one table carries the score.
        table.at_most(
            &format!("{title}, score"),
            score::geometric_mean(ratios().map(|ratio| ratio.clamp(0.8, 2.0))),
            most_score,
        );
        table.at_most(&format!("{title}, worst table"), score::largest(ratios()), most_ratio);
        let [ours, theirs] =
            [0, 1].map(|side| outcomes.iter().map(|outcome| outcome.seconds[side]).sum::<f64>());
        table.at_most(&format!("{title}, time over CatBoost's"), ours / theirs, 1.0);
        table.note(format!(
            "{title}: ahead on {} of {}.",
            ratios().filter(|&ratio| ratio < 1.0).count(),
            outcomes.len()
        ));
    }
    table.note("Times are processor seconds on one thread, for fitting and predicting.");
    Ok(table)
}

fn sets(options: &Options, folder: &str) -> Result<Vec<Set>> {
    let folder = options.folder()?.join("tables").join(folder);
    let listed = fs::read_dir(&folder).with_context(|| folder.display().to_string())?;
    let mut paths = listed.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let named = paths
        .iter()
        .filter_map(|path| Some((path.file_name()?.to_str()?.strip_suffix(".csv.gz")?, path)));
    let chosen = named
        .filter(|(name, _)| options.sets.is_empty() || options.sets.iter().any(|set| set == name));
    chosen.map(|(name, path)| Set::read(name, path)).collect()
}

fn compare(work: Work, set: &Set, options: &Options, table: &mut Table) -> Result<Outcome> {
    let mut figures = Figures::default();
    let (predictions, test) = figures.timed("work", || set.ours(work))?;
    let loss = |predictions: &Matrix| match work {
        Work::Quantiles => score::pinball(test.y.as_slice(), predictions, &LEVELS),
        Work::Ridge => score::mean_squared_error(test.y.as_slice(), predictions.as_slice()).sqrt(),
        Work::Classes => score::mean_squared_error(test.y.as_slice(), predictions.as_slice()),
    };
    let (name, peers): (_, &[_]) = match work {
        Work::Quantiles => ("quantiles", &["catboost", "lightgbm", "forest"]),
        Work::Ridge => ("mean", &["catboost", "lightgbm"]),
        Work::Classes => ("classes", &["catboost", "lightgbm"]),
    };
    let answers = peers
        .iter()
        .map(|peer| set.peer(&format!("{peer}_{name}"), options.refresh))
        .collect::<Result<Vec<_>>>()?;
    let losses = peers.iter().zip(answers.iter().map(|answer| loss(&answer.predictions)));
    let (peer, best) = losses.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are peers");
    let (ours, seconds) = (
        loss(&predictions),
        [&figures, &answers[0].figures].map(|side| side.get("work_cpu_seconds")),
    );
    let last = [best, ours / best, seconds[0], seconds[1]].map(figure);
    table
        .row([cells![name, set.name, set.records.len(), figure(ours), peer], last.into()].concat());
    Ok(Outcome { ratio: ours / best, seconds })
}

impl Set {
    fn read(name: &str, path: &Path) -> Result<Self> {
        let mut reader = csv::Reader::from_reader(GzDecoder::new(File::open(path)?));
        let names = reader.headers()?.iter().map(String::from).collect();
        Ok(Self {
            name: name.into(),
            path: path.into(),
            names,
            records: reader.deserialize().collect::<Result<_, _>>()?,
        })
    }

    fn training_rows(&self) -> usize {
        (0.7 * self.records.len() as f64) as usize
    }

    fn label(&self, row: usize) -> &str {
        &self.records[row][self.names.len() - 1]
    }

    fn has_amounts(&self) -> bool {
        (0..self.records.len()).all(|row| self.label(row).parse::<f64>().is_ok())
    }

    fn frame(&self, records: &[Vec<String>]) -> Result<Frame> {
        let mut frame = Frame::new(&self.names)?;
        records.iter().try_for_each(|record| frame.push(record, None))?;
        Ok(frame)
    }

    /// Our answers for the test rows, and those rows. The first row's class is the positive one.
    fn ours(&self, work: Work) -> Result<(Matrix, Observations)> {
        let (estimator, question) = match work {
            Work::Quantiles => {
                (Estimator::from(QuantileRegression::new()), Question::Quantiles(&LEVELS))
            }
            Work::Ridge => (MultiTaskRidge::new().into(), Question::Outputs),
            Work::Classes => (CostClassification::new().into(), Question::Probability),
        };
        let (train, test) = self.records.split_at(self.training_rows());
        let (train, test, mut warnings) = (self.frame(train)?, self.frame(test)?, Warnings::new());
        let survey = Survey::of(&train, &Roles::new().target(&self.names[self.names.len() - 1]))?;
        let schema = survey.schema(estimator.representation(), &mut warnings)?;
        let classes: Option<Classes> =
            (work == Work::Classes).then(|| survey.classes(Some(self.label(0)))).transpose()?;
        let [train, test] =
            [train, test].map(|rows| schema.observations(&rows, classes.as_ref(), &mut warnings));
        let (train, test, context) = (train?, test?, Context::new().threads(1));
        Ok((
            context.run(|| estimator.fit(train.data(), &context)?.answer(question, &test.x))?,
            test,
        ))
    }

    fn peer(&self, function: &str, refresh: bool) -> Result<Answer> {
        let folder =
            workplace("cache").join(function).join(format!("{}-{}", self.name, self.records.len()));
        if refresh || Answer::read(&folder).is_err() {
            fs::create_dir_all(&folder)?;
            let mut command = python("tables.py")?;
            finish(
                command
                    .arg(function)
                    .arg(&self.path)
                    .arg(self.training_rows().to_string())
                    .arg(&folder),
            )?;
        }
        Answer::read(&folder)
    }
}
