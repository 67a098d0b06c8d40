//! Tables as they come, read as the program reads them. The targets are the last columns.

use std::collections::HashSet;
use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use flate2::read::GzDecoder;
use vvrkhs::Estimator;
use vvrkhs::table::{Observations, Roles, Survey, Table, Warnings};

use super::Options;
use crate::exchange::Answer;
use crate::side::{finish, python};
use crate::workplace;

/// The first rows train, and the rest test.
const TRAINING_SHARE: f64 = 0.7;
pub(super) const LEVELS: [f64; 10] = [0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95];

pub(super) struct Set {
    pub(super) name: String,
    pub(super) names: Vec<String>,
    /// How many of the last columns are targets.
    pub(super) targets: usize,
    path: PathBuf,
    records: Vec<Vec<String>>,
}

pub(super) fn sets(options: &Options, folder: &str) -> Result<Vec<Set>> {
    let folder = options.folder()?.join("tables").join(folder);
    let listed = fs::read_dir(&folder).with_context(|| folder.display().to_string())?;
    let mut paths = listed.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let named = paths
        .iter()
        .filter_map(|path| Some((path.file_name()?.to_str()?.strip_suffix(".csv.gz")?, path)));
    let chosen = named.filter(|(name, _)| options.wants(name));
    chosen.map(|(name, path)| Set::read(name, path)).collect()
}

impl Set {
    fn read(name: &str, path: &Path) -> Result<Self> {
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

    pub(super) fn rows(&self) -> usize {
        self.records.len()
    }

    pub(super) fn tested(&self) -> Range<usize> {
        (TRAINING_SHARE * self.rows() as f64) as usize..self.rows()
    }

    fn label(&self, row: usize) -> &str {
        &self.records[row][self.names.len() - 1]
    }

    pub(super) fn distinct_targets(&self) -> usize {
        HashSet::<&str>::from_iter((0..self.rows()).map(|row| self.label(row))).len()
    }

    fn table(&self, rows: Range<usize>) -> Result<Table> {
        let mut table = Table::new(&self.names)?;
        self.records[rows].iter().try_for_each(|record| table.push(record, None))?;
        Ok(table)
    }

    /// All rows before `test`, and those. If the target has two classes, the first row's is the positive one.
    pub(super) fn split(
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

    /// What a function of a script answers for the `test` rows, having learned from those before.
    pub(super) fn peer(
        &self,
        [script, function]: [&str; 2],
        test: Range<usize>,
        refresh: bool,
    ) -> Result<Answer> {
        let folder = workplace("cache").join(function).join(format!("{}-{}", self.name, test.end));
        if refresh || Answer::read(&folder).is_err() {
            fs::create_dir_all(&folder)?;
            finish(
                python(script)?
                    .arg(function)
                    .arg(&self.path)
                    .arg(test.start.to_string())
                    .arg(&folder),
            )?;
        }
        Answer::read(&folder)
    }
}
