//! `cargo xtask bench`: time and memory beside the peers, on the same data and threads.

mod batch;
mod dask;
mod defaults;
mod duel;
mod pairs;
mod panels;
mod parquet;
mod scale;
mod tables;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use crate::data::Rows;
use crate::sets;
use crate::table::Table;

#[derive(Args)]
pub struct Options {
    /// The experiments to run [default: all]
    pub experiments: Vec<Experiment>,
    /// The folder of data sets that docs/data.md describes [default: made-up data of their size]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Only these real tables, by name
    #[arg(long, value_delimiter = ',')]
    sets: Vec<String>,
    /// Only these default fits
    #[arg(long, value_delimiter = ',')]
    work: Vec<Work>,
    /// How many times each side runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// Do not repeat a side that takes more than five seconds
    #[arg(long)]
    quick: bool,
    /// Take the peers' figures from their last run, if there was one
    #[arg(long)]
    cached: bool,
    /// Use only this percentage of the rows, to try the experiments out
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u8).range(2..=100))]
    percent: u8,
}

/// A default fit.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Work {
    Ridge,
    Quantiles,
    TwoClasses,
    LevelSets,
}

impl fmt::Display for Work {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.to_possible_value().expect("none is hidden").get_name())
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Experiment {
    /// The default fits on real tables, against CatBoost's defaults and LightGBM's ten levels
    DefaultFits,
    /// The default fits on tables with more columns than rows
    Wide,
    /// A batch of 100,000 answers, against one LightGBM regressor of 300 trees
    Batch,
    /// The contributions to 1,000 answers, against that regressor's
    Contributions,
    /// The default fits' serial share, one row's time in Rust, and their files' size
    Defaults,
    /// The default fits on 100,000 and 1,000,000 rows of a function with fine structure
    DefaultGrowth,
    /// Default quantiles of 100 and of 1,000 series of 200 days
    Panels,
    /// One row's answer from Python, against LightGBM's
    OneRow,
    /// A 5,000² Gaussian Gram matrix, d = 10, against scikit-learn's rbf_kernel
    Gram,
    /// All quantiles to 10⁻⁴ of the optimum, against L-BFGS on the representer coefficients
    Engine,
    /// Exact ridge on kin8nm, against scikit-learn's KernelRidge
    Ridge,
    /// Ridge on SARCOS with 20 values of α validated, against himalaya's KernelRidgeCV
    RidgePath,
    /// Ridge on 200,000 × 10 with 2,000 centres, against scikit-learn's Nystroem and Ridge
    Nystrom,
    /// All quantiles on 2,000 rows of kin8nm, against one level of kernlab's kqr
    Kqr,
    /// All level sets of Wilt, against 99 fits of scikit-learn's OneClassSVM
    LevelSets,
    /// All costs on phoneme, against 19 fits of scikit-learn's SVC
    Classes,
    /// The default quantile model on California, against 99 levels of LightGBM; fit and predict
    California,
    /// Time and memory from 10,000 to 1,000,000 rows, with 1,000 centres
    Growth,
    /// The fused kernel product against the machine's matrix-product rate
    KernelProduct,
    /// The gain from the second thread
    Threads,
    /// 2,000,000 rows from Parquet on Dask workers held to 1 GB, and the bytes that a pass moves
    Dask,
    /// The program on 10,000,000 rows from Parquet, in under 1 GB
    Parquet,
}

impl Experiment {
    pub fn run(self, options: &Options) -> Result<Table> {
        if options.data.is_none() && matches!(self, Self::DefaultFits | Self::Wide) {
            let mut table = Table::default();
            table.note("Skipped: made-up data cannot stand in for real tables. Give `--data DIR`.");
            return Ok(table);
        }
        let mut table = match self {
            Self::DefaultFits => tables::default_fits(options),
            Self::Wide => tables::wide(options),
            Self::Batch => batch::answers(options),
            Self::Contributions => batch::contributions(options),
            Self::Defaults => defaults::threads(options),
            Self::DefaultGrowth => defaults::growth(options),
            Self::Panels => panels::growth(options),
            Self::OneRow => defaults::one_row(options),
            Self::Gram => pairs::gram(options),
            Self::Engine => pairs::engine(options),
            Self::Ridge => pairs::ridge(options),
            Self::RidgePath => pairs::ridge_path(options),
            Self::Nystrom => pairs::nystrom(options),
            Self::Kqr => pairs::kqr(options),
            Self::LevelSets => pairs::level_sets(options),
            Self::Classes => pairs::classes(options),
            Self::California => pairs::california(options),
            Self::Growth => scale::growth(options),
            Self::KernelProduct => scale::kernel_product(options),
            Self::Threads => scale::threads(options),
            Self::Parquet => parquet::streamed(options),
            Self::Dask => dask::cluster(options),
        }?;
        if options.percent < 100 {
            table.note(format!("On {}% of the rows; the targets are for all.", options.percent));
        }
        if !options.sets.is_empty() {
            table.note("Run with `--sets`; the targets are for all sets.");
        }
        Ok(table)
    }
}

impl Options {
    fn wants(&self, work: Work) -> bool {
        self.work.is_empty() || self.work.contains(&work)
    }

    fn folder(&self) -> Result<&Path> {
        self.data.as_deref().context("this experiment needs --data DIR (see docs/data.md)")
    }

    /// The files of a folder of `tables/` that `--sets` asks for.
    fn paths(&self, folder: &str) -> Result<Vec<PathBuf>> {
        sets::paths(self.folder()?, folder, &self.sets)
    }

    /// `rows` after `--percent`.
    fn size(&self, rows: usize) -> usize {
        rows * usize::from(self.percent) / 100
    }

    /// The named files if there is a folder, else the stand-in; either shuffled and cut to size.
    fn named(&self, files: &[&str], stand_in: Rows) -> Result<Rows> {
        let rows = match &self.data {
            Some(folder) => Rows::read(folder, files, stand_in.y.cols())?,
            None => stand_in,
        };
        Ok(rows.hold_out(self.size(rows.len()), 0).test)
    }
}
