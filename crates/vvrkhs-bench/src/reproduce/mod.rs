//! `cargo xtask reproduce`: accuracy with default settings, on the protocols of `docs/data.md`.

mod classes;
mod edges;
mod level_sets;
mod quantiles;
mod ridge;
mod scorecard;
mod shape;
mod theory;
mod together;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};

use crate::data::{Rows, Split};
use crate::exchange::Answer;
use crate::sets::{self, Set};
use crate::side::Side;
use crate::table::Table;

#[derive(Args)]
pub struct Options {
    /// The experiments to run [default: all]
    pub experiments: Vec<Experiment>,
    /// The folder of data sets that docs/data.md describes
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Only these data sets, by name
    #[arg(long, value_delimiter = ',')]
    sets: Vec<String>,
    /// Only these rows of the scorecard
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(scorecard::names()))]
    work: Vec<String>,
    /// The scorecard of models that store their training rows
    #[arg(long)]
    keep_rows: bool,
    /// At most this many splits or draws of each set
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    splits: Option<u32>,
    /// Run the peers again instead of reading their answers from target/bench/cache
    #[arg(long)]
    refresh: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Experiment {
    /// Every folder of real tables, against the peers' stored losses; tails and far rows
    Scorecard,
    /// What monotone constraints cost, beside LightGBM's and CatBoost's
    Shape,
    /// Cadmium in the Jura, helped by nickel and zinc measured at more sites
    Jura,
    /// Exam scores in 139 schools, against one pooled model and one model a school
    School,
    /// Nine sets with several outputs, against grid-searched KernelRidge
    MultiOutput,
    /// Thirteen sets with several outputs, against our own separate fits
    Together,
    /// The same sets' joint draws, against independent ones
    JointDraws,
    /// The error bounds beside the exact error, against rows and tasks, with their figure
    Bounds,
    /// The error under each choice of λ from the theory, against leave-one-out
    LambdaChoice,
    /// The sharper bound for a truth that is rougher than the kernel, and its powers of n and m
    RoughTruth,
    /// Table 1 of Brault et al. with the default model; coverage; time against LightGBM
    QuantilesSmall,
    /// Table 1 of Brault et al. with their own model, cross-validated
    QuantilesPaper,
    /// Eight larger sets against LightGBM and quantile-forest; coverage; time
    QuantilesLarge,
    /// Figure: quantiles with and without the crossing penalty
    Crossing,
    /// Cost and Brier score against grid-searched SVMs
    Classes,
    /// Sensitivity and specificity beside Table S.3 of Brault et al.
    Sensitivity,
    /// Figure: joint against independent classification
    Boundaries,
    /// The share of rows flagged at each θ, with its figure
    ThetaProperty,
    /// Level sets against the true density of a mixture
    Mixture,
}

impl Experiment {
    pub fn run(self, options: &Options) -> Result<Table> {
        let mut table = match self {
            Self::Scorecard => scorecard::run(options),
            Self::Shape => shape::cost(options),
            Self::Jura => ridge::jura(options),
            Self::School => ridge::school(options),
            Self::MultiOutput => ridge::multi_output(options),
            Self::Together => together::means(options),
            Self::JointDraws => together::draws(options),
            Self::Bounds => theory::bounds(options),
            Self::LambdaChoice => theory::lambda_choice(options),
            Self::RoughTruth => theory::rough_truth(options),
            Self::QuantilesSmall => quantiles::small(options),
            Self::QuantilesPaper => quantiles::paper(options),
            Self::QuantilesLarge => quantiles::large(options),
            Self::Crossing => quantiles::crossing(),
            Self::Classes => classes::against_svms(options),
            Self::Sensitivity => classes::sensitivity(options),
            Self::Boundaries => classes::boundaries(),
            Self::ThetaProperty => level_sets::theta_property(options),
            Self::Mixture => level_sets::mixture(options),
        }?;
        if let Some(splits) = options.splits {
            table.note(format!("Run with `--splits {splits}`; the targets are for all splits."));
        }
        if !options.sets.is_empty() {
            table.note("Run with `--sets`; the targets are for all sets.");
        }
        Ok(table)
    }
}

impl Options {
    fn folder(&self) -> Result<&Path> {
        self.data.as_deref().context("this experiment needs --data DIR (see docs/data.md)")
    }

    fn read(&self, path: &str, targets: usize) -> Result<Rows> {
        Rows::read(self.folder()?, &[path], targets)
    }

    /// The files of a folder of `tables/` that `--sets` asks for.
    fn paths(&self, folder: &str) -> Result<Vec<PathBuf>> {
        sets::paths(self.folder()?, folder, &self.sets)
    }

    fn tables(&self, folder: &str) -> Result<Vec<Set>> {
        self.paths(folder)?.iter().map(|path| Set::read(path)).collect()
    }

    fn wants(&self, name: &str) -> bool {
        self.sets.is_empty() || self.sets.iter().any(|set| set == name)
    }

    /// Those of `all` that `--sets` asks for.
    fn chosen<T>(&self, all: impl IntoIterator<Item = T>, name: fn(&T) -> &str) -> Result<Vec<T>> {
        let wanted = |set: &T| self.wants(name(set));
        let (chosen, others): (Vec<T>, Vec<T>) = all.into_iter().partition(wanted);
        let names: Vec<&str> = others.iter().map(name).collect();
        anyhow::ensure!(!chosen.is_empty(), "--sets names none of {}", names.join(", "));
        Ok(chosen)
    }

    /// The figures that `measure` gives for each of the `protocol`'s seeds, up to `--splits`.
    fn over_seeds<T>(
        &self,
        protocol: u32,
        measure: impl FnMut(u32) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..protocol.min(self.splits.unwrap_or(protocol))).map(measure).collect()
    }

    fn peer(&self, function: &'static str, set: &str, seed: u32, split: &Split) -> Result<Answer> {
        Side::Python(function).cached(&format!("{set}-{seed}"), split, self.refresh)
    }
}
