//! Tables as they come, read as the program reads them. The targets are the last columns.

use std::collections::HashSet;
use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use flate2::read::GzDecoder;
use vvrkhs::Estimator;
use vvrkhs::table::{Observations, Roles, Survey, Table, Warnings};

use crate::exchange::Answer;
use crate::side::{finish, python};
use crate::workplace;

/// The first rows train, and the rest test.
const TRAINING_SHARE: f64 = 0.7;
/// A table with fewer rows than this, training and test together, is small.
pub const SMALL_ROWS: usize = 2000;
pub const LEVELS: [f64; 10] = [0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95];

pub struct Set {
    pub name: String,
    pub names: Vec<String>,
    /// How many of the last columns are targets.
    pub targets: usize,
    path: PathBuf,
    records: Vec<Vec<String>>,
}

/// The files of one folder of `data/tables`, in order: all, or only those of the `chosen` names.
pub fn paths(data: &Path, folder: &str, chosen: &[String]) -> Result<Vec<PathBuf>> {
    let folder = data.join("tables").join(folder);
    let listed = fs::read_dir(&folder).with_context(|| folder.display().to_string())?;
    let mut paths = listed.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|each| each == name);
    paths.retain(|path| name_of(path).is_some_and(is_chosen));
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.strip_suffix(".csv.gz")
}

impl Set {
    pub fn read(path: &Path) -> Result<Self> {
        let name = name_of(path).context("a table's name ends in .csv.gz")?;
        let mut reader = csv::Reader::from_reader(GzDecoder::new(File::open(path)?));
        let names = reader.headers()?.iter().map(String::from).collect();
        Ok(Self {
            name: name.into(),
            targets: 1,
            path: path.into(),
            names,
            records: reader.deserialize().collect::<Result<_, _>>()?,
        })
    }

    pub fn rows(&self) -> usize {
        self.records.len()
    }

    /// Keeps only the first `rows`.
    pub fn truncate(&mut self, rows: usize) {
        self.records.truncate(rows);
    }

    pub fn tested(&self) -> Range<usize> {
        (TRAINING_SHARE * self.rows() as f64) as usize..self.rows()
    }

    fn label(&self, row: usize) -> &str {
        &self.records[row][self.names.len() - 1]
    }

    pub fn distinct_targets(&self) -> usize {
        HashSet::<&str>::from_iter((0..self.rows()).map(|row| self.label(row))).len()
    }

    pub fn has_classes(&self) -> bool {
        self.distinct_targets() == 2 || self.numbers(self.names.len() - 1).is_err()
    }

    pub fn column(&self, column: usize) -> Vec<&str> {
        self.records.iter().map(|record| record[column].as_str()).collect()
    }

    pub fn numbers(&self, column: usize) -> Result<Vec<f64>> {
        let numbers = self.column(column).into_iter().map(str::parse).collect::<Result<_, _>>();
        numbers.with_context(|| format!("{} must hold numbers", self.names[column]))
    }

    fn table(&self, rows: Range<usize>) -> Result<Table> {
        let mut table = Table::new(&self.names)?;
        self.records[rows].iter().try_for_each(|record| table.push(record, None))?;
        Ok(table)
    }

    /// All rows before `test`, and those. If the target has two classes, the first row's is the positive one.
    pub fn split(
        &self,
        test: Range<usize>,
        roles: Roles,
        (estimator, has_classes): (&Estimator, bool),
    ) -> Result<[Observations; 2]> {
        let (train, test, mut warnings) =
            (self.table(0..test.start)?, self.table(test)?, Warnings::new());
        let targets = &self.names[self.names.len() - self.targets..];
        let survey = Survey::of(&train, &targets.iter().fold(roles, Roles::target))?;
        let schema = survey.schema(estimator.representation(), &mut warnings)?;
        let classes = has_classes
            .then(|| survey.classes((self.distinct_targets() == 2).then(|| self.label(0))))
            .transpose()?;
        let [train, test] =
            [train, test].map(|rows| schema.observations(&rows, classes.as_ref(), &mut warnings));
        Ok([train?, test?])
    }

    /// What a function of `scripts/tables.py` answers for the `test` rows, having learned from those before.
    pub fn peer(&self, function: &str, test: Range<usize>, refresh: bool) -> Result<Answer> {
        let folder = workplace("cache").join(function).join(format!("{}-{}", self.name, test.end));
        if refresh || Answer::read(&folder).is_err() {
            fs::create_dir_all(&folder)?;
            finish(
                python("tables.py")?
                    .arg(function)
                    .arg(&self.path)
                    .args([test.start, test.end].map(|rows| rows.to_string()))
                    .arg(&folder),
            )?;
        }
        Answer::read(&folder)
    }
}
