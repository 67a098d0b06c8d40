//! The command line. The comments on these types are the program's help.

mod drawing;
mod fit;
mod values;

use std::fmt;
use std::path::{Path, PathBuf};

use clap::builder::ArgPredicate;
use clap::{Args, Parser, Subcommand, ValueEnum};
use vvrkhs::table::{DateOrder, DecimalMark};
use vvrkhs::theory::DEFAULT_DELTA;

pub(crate) use drawing::{Drawing, Look};
pub(crate) use fit::{Common, Estimator, Infinite, Monotone, Supervised};
pub(crate) use values::Lambda;

const EXAMPLES: &str = "\
Examples:
  vvrkhs fit quantile engel.csv --target foodexp -o engel.vvr --plot engel.svg
  vvrkhs predict engel.vvr households.csv --at 0.1,0.5,0.9";

/// Kernel models of many tasks at once: several outputs, every quantile, every cost, every level set
#[derive(Parser)]
#[command(name = "vvrkhs", bin_name = "vvrkhs", version, after_help = EXAMPLES, max_term_width = 110)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Running", display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Memory for the work and for the table of a fit, such as 500MB [default: 2GB]
    #[arg(long, global = true, value_name = "SIZE", help_heading = "Running", display_order = 101)]
    #[arg(value_parser = values::size)]
    pub(crate) memory: Option<u64>,
    /// Show no progress, and no summary of a fit
    #[arg(long, short, global = true, help_heading = "Running", display_order = 102)]
    pub(crate) quiet: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Fit a model to a table. Whatever is not set is tuned
    #[command(subcommand)]
    Fit(Box<Estimator>),
    /// Write a row of predictions for each row of a table
    Predict(Predict),
    /// Measure a model on rows whose outcome is known
    Score(Score),
    /// Draw a model against a table, as SVG
    Plot(Plot),
    /// Say how much each column matters to a model, and how its answer changes with each
    Explain(Explain),
    /// Describe a model file
    Inspect(Inspect),
    /// Calibrate intervals, outlier shares, or a classifier's probabilities or sets, on rows that the model has not seen
    Calibrate(Calibrate),
    /// Find the eigenvalues and eigenfunctions of a model's kernel on a table
    Spectrum(Spectrum),
    /// Compute error bounds, from assumptions or from a model and its training rows
    Bound(Bound),
    /// Print the help of every command, as Markdown
    #[command(hide = true)]
    Reference,
    /// Print the JSON Schema of configuration files
    Schema,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(crate) struct DataFile {
    /// A CSV file with a header, also as .gz or .zst; a Parquet or Feather file or a folder of them; or - for standard input
    pub(crate) data: PathBuf,
    #[command(flatten)]
    pub(crate) dialect: Dialect,
}

pub(crate) const TABLE: &str = "Reading the table";

#[derive(Args, Clone, Default)]
pub(crate) struct Dialect {
    /// The character between cells, or `tab` [default: detected]
    #[arg(long, value_name = "C", value_parser = values::delimiter, help_heading = TABLE)]
    pub(crate) delimiter: Option<u8>,
    /// The decimal mark [default: detected]
    #[arg(long, value_name = "MARK", help_heading = TABLE)]
    pub(crate) decimal: Option<Decimal>,
    /// How to read a date such as 01/02/2024 [default: detected]
    #[arg(long, value_name = "ORDER", help_heading = TABLE)]
    pub(crate) dates: Option<Dates>,
    /// What a quote means [default: enclose, but ask where that would swallow rows]
    #[arg(long, value_name = "HOW", help_heading = TABLE)]
    pub(crate) quotes: Option<Quotes>,
    /// The text's encoding, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]
    #[arg(long, value_name = "NAME", value_parser = values::encoding, help_heading = TABLE)]
    pub(crate) encoding: Option<&'static encoding_rs::Encoding>,
    /// The number of lines above the header [default: detected]
    #[arg(long, value_name = "N", help_heading = TABLE)]
    pub(crate) skip: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Decimal {
    #[value(alias = ".")]
    Point,
    #[value(alias = ",")]
    Comma,
}

impl From<Decimal> for DecimalMark {
    fn from(mark: Decimal) -> Self {
        match mark {
            Decimal::Point => Self::Point,
            Decimal::Comma => Self::Comma,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Dates {
    DayFirst,
    MonthFirst,
}

impl From<Dates> for DateOrder {
    fn from(order: Dates) -> Self {
        match order {
            Dates::DayFirst => Self::DayFirst,
            Dates::MonthFirst => Self::MonthFirst,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Quotes {
    Enclose,
    Literal,
}

#[derive(Args)]
pub(crate) struct ModelAndData {
    /// A model file
    pub(crate) model: PathBuf,
    #[command(flatten)]
    pub(crate) file: DataFile,
    /// The target columns, if the model file has no names for them, or other ones
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = TABLE)]
    pub(crate) target: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Thetas {
    /// Values of θ: levels in (0,1), cost asymmetries in [-1,1], outlier shares in [0,1], points of a curve, or times to last past
    #[arg(long, value_name = "θ,θ,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = values::finite)]
    pub(crate) at: Vec<f64>,
    /// classify: the θ at which a missed positive and a false alarm have these costs
    #[arg(long, value_name = "MISS,ALARM", value_parser = values::two_costs)]
    pub(crate) costs: Vec<(f64, f64)>,
    /// classify: the least θ that found this share of the positives in validation or calibration
    #[arg(long, value_name = "SHARE", value_parser = values::share)]
    pub(crate) sensitivity: Vec<f64>,
    /// classify: the greatest θ that cleared this share of the negatives there
    #[arg(long, value_name = "SHARE", value_parser = values::share)]
    pub(crate) specificity: Vec<f64>,
}

#[derive(Args)]
#[command(mut_arg("data", |data| {
    data.required(false).required_unless_present("horizon").default_value_if("horizon", ArgPredicate::IsPresent, "-")
}))]
pub(crate) struct Predict {
    #[command(flatten)]
    pub(crate) source: ModelAndData,
    /// Where to write, in the format that the name says: .csv or .tsv, also with .gz or .zst, .parquet or .feather
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) thetas: Thetas,
    /// In place of a table, forecast every series at the next N times. The model must read nothing else
    #[arg(long, value_name = "N", conflicts_with = "data", value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) horizon: Option<u32>,
    /// Copy these columns of the table, such as an identifier, before the predictions
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    pub(crate) keep: Vec<String>,
    /// Add a base and what each input contributes, which sum to the answer at one --at, else to --mean, one --cdf or the main answer
    #[arg(long)]
    pub(crate) contributions: bool,
    /// ridge: add the standard deviation of a new observation
    #[arg(long)]
    pub(crate) std: bool,
    /// quantile: the ends of central intervals with this coverage, such as 0.9
    #[arg(long, value_name = "SHARE", value_delimiter = ',', value_parser = values::inner_share)]
    pub(crate) interval: Vec<f64>,
    /// quantile: the conditional mean. survival: the mean time, counted up to each of --at or the end of the follow-up
    #[arg(long)]
    pub(crate) mean: bool,
    /// quantile: the probability that the target is at most Y
    #[arg(long, value_name = "Y", value_delimiter = ',', allow_hyphen_values = true, value_parser = values::finite)]
    pub(crate) cdf: Vec<f64>,
    /// quantile: answer for the sum over all rows, or, if there are several targets, for their sum in each row
    #[arg(long, conflicts_with = "cdf")]
    pub(crate) total: bool,
    /// quantile: answer for the sum over the rows that have each value of this column, and over all targets
    #[arg(long, value_name = "COL", conflicts_with_all = ["cdf", "keep", "contributions"])]
    pub(crate) total_by: Option<String>,
    /// classify: a table of costs, with a row for each true class and a column for each decision. It adds the cheapest
    #[arg(long, value_name = "FILE")]
    pub(crate) cost_matrix: Option<PathBuf>,
    /// classify, of three or more classes once calibrated: sets of labels with this coverage, such as 0.9
    #[arg(long, value_name = "SHARE", value_delimiter = ',', value_parser = values::inner_share)]
    pub(crate) sets: Vec<f64>,
    /// quantile: this many random draws, each of all rows together
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    pub(crate) draws: Option<u16>,
    /// survival: add the rate of events around each of --at
    #[arg(long, requires = "at")]
    pub(crate) hazard: bool,
    /// survival: the times by which these shares of such rows have had their event
    #[arg(long, value_name = "SHARE", value_delimiter = ',', value_parser = values::inner_share)]
    pub(crate) quantiles: Vec<f64>,
    /// survival: answer given that each row has lasted as long as this column says
    #[arg(long, value_name = "COL")]
    pub(crate) lasted: Option<String>,
    /// Seeds the draws
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
}

#[derive(Args)]
pub(crate) struct Score {
    #[command(flatten)]
    pub(crate) source: ModelAndData,
    #[command(flatten)]
    pub(crate) thetas: Thetas,
    /// Score each part of the rows too: by the values of this column, or by fifths of its numbers or dates
    #[arg(long, value_name = "COL")]
    pub(crate) by: Option<String>,
    /// Certify the expected loss, given that no row's loss can exceed B and the model never saw these rows
    #[arg(long, value_name = "B", value_parser = values::positive)]
    pub(crate) loss_bound: Option<f64>,
    /// The probability with which the certificate may fail
    #[arg(long, value_name = "D", default_value_t = DEFAULT_DELTA, value_parser = values::inner_share)]
    pub(crate) delta: f64,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Plot {
    #[command(flatten)]
    pub(crate) source: ModelAndData,
    /// Where to write
    #[arg(long, short, value_name = "FILE.svg", value_parser = values::svg_path)]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) drawing: Drawing,
}

#[derive(Args)]
pub(crate) struct Explain {
    #[command(flatten)]
    pub(crate) source: ModelAndData,
    /// Of several targets, tasks or classes, the one whose effects to give [default: the first]
    #[arg(long, value_name = "NAME")]
    pub(crate) of: Option<String>,
    /// Explain the answer at this θ: a quantile, an expectile, a point of a curve, or the chance of lasting past this time
    #[arg(long, value_name = "θ", allow_hyphen_values = true, value_parser = values::finite)]
    pub(crate) at: Option<f64>,
    /// quantile: explain the mean. survival: explain the mean time, counted up to --at
    #[arg(long)]
    pub(crate) mean: bool,
    /// Give the effects of these inputs alone
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    pub(crate) along: Vec<String>,
    #[command(flatten)]
    pub(crate) presentation: Presentation,
    #[command(flatten)]
    pub(crate) look: Look,
}

#[derive(Args)]
pub(crate) struct Presentation {
    /// Draw the result too
    #[arg(long, value_name = "FILE.svg", value_parser = values::svg_path)]
    pub(crate) plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Inspect {
    /// A model file
    pub(crate) model: PathBuf,
    /// Draw the correlations of several tasks or targets as a heat map
    #[arg(long, value_name = "FILE.svg", value_parser = values::svg_path)]
    pub(crate) plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Calibrate {
    #[command(flatten)]
    pub(crate) source: ModelAndData,
    /// Hold the guarantee of intervals or sets within each value of this input
    #[arg(long, value_name = "COL")]
    pub(crate) by: Option<String>,
    /// Where to write the calibrated model
    #[arg(long, short, value_name = "MODEL")]
    pub(crate) output: PathBuf,
}

#[derive(Args)]
pub(crate) struct Spectrum {
    #[command(flatten)]
    pub(crate) source: ModelAndData,
    /// How many eigenvalues to find
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    pub(crate) count: u16,
    #[command(flatten)]
    pub(crate) presentation: Presentation,
}

#[derive(Args)]
#[command(override_usage = "vvrkhs bound [OPTIONS] <MODEL> <DATA>
       vvrkhs bound [OPTIONS] --samples <N> --tasks <M> --kappa <K> --output-bound <Y> --smoothness <R> --source-norm <V>")]
pub(crate) struct Bound {
    /// A model file
    #[arg(requires = "data", required_unless_present = "Constants", conflicts_with = "Constants")]
    pub(crate) model: Option<PathBuf>,
    /// The CSV file that it was fitted on, or - for standard input
    pub(crate) data: Option<PathBuf>,
    /// The probability with which a bound may fail
    #[arg(long, value_name = "D", default_value_t = DEFAULT_DELTA, value_parser = values::inner_share)]
    pub(crate) delta: f64,
    /// The target columns, if the model file has no names for them, or other ones
    #[arg(long, value_name = "COL", value_delimiter = ',', requires = "model", help_heading = TABLE)]
    pub(crate) target: Vec<String>,
    /// At least the absolute value of every possible output. A quantile model needs it for a guarantee
    #[arg(long, value_name = "Y", value_parser = values::positive)]
    pub(crate) output_bound: Option<f64>,
    /// For a ridge's fitted bound: at least the true function's norm under the model's kernel
    #[arg(long, value_name = "B", requires_all = ["noise", "model"], value_parser = values::not_negative)]
    pub(crate) norm_bound: Option<f64>,
    /// For the same: the standard deviation of normal noise, or half the range of bounded noise
    #[arg(long, value_name = "σ", requires = "norm_bound", value_parser = values::not_negative)]
    pub(crate) noise: Option<f64>,
    #[command(flatten)]
    pub(crate) presentation: Presentation,
    #[command(flatten)]
    pub(crate) constants: Option<Constants>,
    #[command(flatten)]
    pub(crate) dialect: Dialect,
}

#[derive(Args)]
#[command(next_help_heading = "Assumptions, in place of a model")]
#[group(requires_all = ["samples", "tasks", "kappa", "output_bound", "smoothness", "source_norm"], conflicts_with = "plot")]
pub(crate) struct Constants {
    /// The number of rows, n
    #[arg(long, value_name = "N", required = false)]
    pub(crate) samples: u64,
    /// The number of tasks, m
    #[arg(long, value_name = "M", required = false)]
    pub(crate) tasks: u64,
    /// At least the square root of every entry of K(x,x)
    #[arg(long, value_name = "K", required = false)]
    pub(crate) kappa: f64,
    /// The r > 0 for which the regression function is L^r g. Gui and Zhang's theorem needs 0.5 < r ≤ 1, and the sharper bound takes any
    #[arg(long, value_name = "R", required = false)]
    pub(crate) smoothness: f64,
    /// At least the L² norm of g
    #[arg(long, value_name = "V", required = false)]
    pub(crate) source_norm: f64,
    /// For the sharper bound: the eigenvalues of L [default: only that their sum is at most mκ²]
    #[arg(long, value_name = "σ,σ,…", value_delimiter = ',', value_parser = values::not_negative)]
    pub(crate) eigenvalues: Vec<f64>,
    /// For the same: at least the sum of the eigenvalues that are not listed
    #[arg(long, value_name = "T", requires = "eigenvalues", value_parser = values::not_negative)]
    pub(crate) remaining_trace: Option<f64>,
    /// For the same: at least the operator norm of every K(x,x) [default: mκ²]
    #[arg(long, value_name = "K²", value_parser = values::positive)]
    pub(crate) operator_norm: Option<f64>,
    /// For the same: at least the Frobenius norm of every K(x,x) [default: mκ²]
    #[arg(long, value_name = "F", value_parser = values::positive)]
    pub(crate) frobenius_norm: Option<f64>,
    /// For the same: at least the Euclidean norm of the noise in any row [default: 2Y√m]
    #[arg(long, value_name = "E", value_parser = values::not_negative)]
    pub(crate) noise_bound: Option<f64>,
    /// For the same: at least the noise's variance in any direction [default: mY²]
    #[arg(long, value_name = "S²", value_parser = values::not_negative)]
    pub(crate) noise_variance: Option<f64>,
    /// For the same, if r < 0.5: at least the Euclidean norm of the regression function at any input [default: Y√m]
    #[arg(long, value_name = "B", value_parser = values::positive)]
    pub(crate) function_bound: Option<f64>,
    /// Also say how many rows would bring the L² bound down to this
    #[arg(long, value_name = "E", value_parser = values::positive)]
    pub(crate) error: Option<f64>,
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A mistake in the arguments that shows only once the model is known. It ends the program with status 2.
#[derive(Debug)]
pub(crate) struct WrongCall(String);

impl fmt::Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

pub(crate) fn wrong_call(message: impl ToString) -> anyhow::Error {
    WrongCall(message.to_string()).into()
}
