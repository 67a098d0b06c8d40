//! The options of `vvrkhs fit`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use vvrkhs::{AnchorChoice, KernelFamily, Validation, WeightKind};

use super::{DataFile, Drawing, Lambda, TABLE, values};

const MODEL: &str = "The model";

#[derive(Subcommand)]
pub(crate) enum Estimator {
    /// Predict the mean of one or more targets, which lend each other strength
    Ridge {
        /// The columns to predict. An empty cell is a missing output
        #[arg(long, value_name = "COL", value_delimiter = ',', required = true)]
        target: Vec<String>,
        /// One row is one observation, and this column names its task
        #[arg(long, value_name = "COL")]
        task_column: Option<String>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        supervised: Supervised,
        /// Each target is a count or a total over this much time, money or population, and its mean is proportional to it
        #[arg(long, value_name = "COL", help_heading = TABLE)]
        exposure: Option<String>,
        /// How alike the tasks are, from 0 (independent) to 1 (the same) [default: learned]
        #[arg(long, value_name = "ω", value_parser = values::share, help_heading = MODEL)]
        coupling: Option<f64>,
    },
    /// Predict every quantile of one or more targets, and draw them together. Quantiles never cross
    Quantile {
        /// The columns to predict. Among several, an empty cell is a missing target
        #[arg(long, value_name = "COL", value_delimiter = ',', required = true)]
        target: Vec<String>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        supervised: Supervised,
        /// Each target is a count or a total over this much time, money or population, and its mean is proportional to it
        #[arg(long, value_name = "COL", help_heading = TABLE)]
        exposure: Option<String>,
        #[command(flatten)]
        infinite: Infinite,
        /// The weight of the penalty on quantiles that cross
        #[arg(long, value_name = "λ_nc", value_parser = values::not_negative, help_heading = MODEL)]
        crossing_penalty: Option<f64>,
        /// The least value that the target can take
        #[arg(long, value_name = "Y", allow_hyphen_values = true, value_parser = values::finite, help_heading = MODEL)]
        lower_bound: Option<f64>,
        /// The greatest value that the target can take
        #[arg(long, value_name = "Y", allow_hyphen_values = true, value_parser = values::finite, help_heading = MODEL)]
        upper_bound: Option<f64>,
    },
    /// Predict every expectile of a target: the mean, when errors above and below it weigh differently
    Expectile {
        /// The column to predict
        #[arg(long, value_name = "COL")]
        target: String,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        supervised: Supervised,
        #[command(flatten)]
        infinite: Infinite,
    },
    /// Predict a whole curve, such as a spectrum or a day's load, at any point of it
    Curves {
        /// The columns that hold the curve, one for each point. An empty cell is a missing point
        #[arg(long, value_name = "COL", value_delimiter = ',', required = true)]
        target: Vec<String>,
        /// The θ of each of those columns [default: the numbers in their names, else 0, 1, 2, …]
        #[arg(long, value_name = "θ,θ,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = values::finite)]
        grid: Vec<f64>,
        #[command(flatten)]
        common: Common,
    },
    /// Predict the time to an event, such as churn or failure, from rows of which many are not over yet
    Survival {
        /// The column of times at which each row had its event, or was last seen without it
        #[arg(long, value_name = "TIME")]
        target: String,
        /// The column that says whether the event came: 1 or 0, true or false, yes or no
        #[arg(long, value_name = "COL")]
        event: String,
        /// The value there that marks an event, if it is another. Any other row is censored
        #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
        event_label: Option<String>,
        /// The times at which rows came under observation, having lasted until then
        #[arg(long, value_name = "COL")]
        entry: Option<String>,
        /// The last times at which rows were seen before their event, if it is known only to lie in between
        #[arg(long, value_name = "COL")]
        since: Option<String>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        monotone: Monotone,
    },
    /// Tell two or more classes apart, for every balance of costs
    Classify {
        /// The column of labels
        #[arg(long, value_name = "COL")]
        target: String,
        /// Of two classes, the positive one [default: the one that sorts last]
        #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
        positive: Option<String>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        supervised: Supervised,
        #[command(flatten)]
        infinite: Infinite,
        /// The weight of the penalty on scores that fall as θ grows
        #[arg(long, value_name = "λ_nc", value_parser = values::not_negative, help_heading = MODEL)]
        crossing_penalty: Option<f64>,
    },
    /// Find the outliers, for every share of rows to flag
    Density {
        /// Columns of known outcomes, which are left out
        #[arg(long, value_name = "COL", value_delimiter = ',')]
        target: Vec<String>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        infinite: Infinite,
        /// Flag a share θ of this table's own rows, to clean it, instead of a share θ of new rows
        #[arg(long, help_heading = MODEL)]
        uncalibrated: bool,
        /// The table holds outliers, which are to be found, and must not hide each other
        #[arg(long, help_heading = MODEL)]
        contaminated: bool,
    },
}

/// What every estimator takes.
#[derive(Args)]
pub(crate) struct Common {
    /// Where to save the model
    #[arg(long, short, value_name = "MODEL")]
    pub(crate) output: Option<PathBuf>,
    /// Draw the model against its training rows
    #[arg(long, value_name = "FILE.svg", value_parser = values::svg_path)]
    pub(crate) plot: Option<PathBuf>,

    /// The column of sample weights
    #[arg(long, value_name = "COL", help_heading = TABLE)]
    pub(crate) weight: Option<String>,
    /// What the weights stand for [default: counts]
    #[arg(long, value_name = "KIND", requires = "weight", value_parser = values::weight_kind(), help_heading = TABLE)]
    pub(crate) weight_kind: Option<WeightKind>,
    /// A column of groups, which validation never splits
    #[arg(long, value_name = "COL", help_heading = TABLE)]
    pub(crate) group: Option<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = TABLE)]
    pub(crate) ignore: Vec<String>,
    /// Inputs to read as categories, even if they hold numbers
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = TABLE)]
    pub(crate) categorical: Vec<String>,
    /// Inputs to read as free text, even if they look like identifiers or labels
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = TABLE)]
    pub(crate) text: Vec<String>,
    #[command(flatten)]
    pub(crate) file: DataFile,

    /// The kernel on the inputs
    #[arg(long, value_name = "NAME", value_parser = values::kernel_family(), help_heading = MODEL)]
    pub(crate) kernel: Option<KernelFamily>,
    /// Its length scale in the data's units, or one for each input
    #[arg(long, value_name = "L", value_delimiter = ',', allow_negative_numbers = true, help_heading = MODEL)]
    #[arg(value_parser = values::positive)]
    pub(crate) length_scale: Vec<f64>,
    /// The weight of the penalty. For ridge, `theory` takes it from Gui and Zhang's theorem
    #[arg(long, value_name = "λ", allow_negative_numbers = true, help_heading = MODEL)]
    pub(crate) lambda: Option<Lambda>,
    /// holdout, loo, gcv, kfold:K, grouped:K or forward:K [default: holdout for a learned kernel]
    #[arg(long, value_name = "HOW", value_parser = values::validation, help_heading = MODEL)]
    pub(crate) validation: Option<Validation>,
    /// The solver's relative tolerance
    #[arg(long, value_name = "T", value_parser = values::inner_share, help_heading = MODEL)]
    pub(crate) tol: Option<f64>,
    /// The textbook problem on the numbers as given: no scaling, intercept, calibration or rearrangement
    #[arg(long, help_heading = MODEL)]
    pub(crate) plain: bool,
    /// Store the training rows in the model, and not blends of them. It may be a little more accurate, but is as
    /// confidential as the table
    #[arg(long, help_heading = MODEL)]
    pub(crate) keep_rows: bool,
    /// Any settings of the library. Options on the command line win
    #[arg(long, value_name = "FILE.toml", help_heading = MODEL)]
    pub(crate) config: Option<PathBuf>,
    /// The same seed and thread count give the same model [default: 0]
    #[arg(long, value_name = "N", help_heading = MODEL)]
    pub(crate) seed: Option<u64>,
    #[command(flatten)]
    pub(crate) drawing: Drawing,
}

/// What the estimators with a target take.
#[derive(Args)]
pub(crate) struct Supervised {
    /// The dates or numbers by which later rows are predicted from earlier ones. Validation then goes forward, and the
    /// level may drift
    #[arg(long, value_name = "COL", help_heading = TABLE)]
    pub(crate) time: Option<String>,
    #[command(flatten)]
    pub(crate) monotone: Monotone,
}

#[derive(Args)]
pub(crate) struct Monotone {
    /// Inputs with which no answer may fall
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = MODEL)]
    pub(crate) increasing: Vec<String>,
    /// Inputs with which no answer may rise
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = MODEL)]
    pub(crate) decreasing: Vec<String>,
}

/// What the estimators of infinitely many tasks take.
#[derive(Args)]
pub(crate) struct Infinite {
    /// How many values of θ to train at, or exactly which
    #[arg(long, value_name = "N|θ,θ,…", allow_hyphen_values = true, help_heading = MODEL)]
    #[arg(value_parser = values::anchors)]
    pub(crate) anchors: Option<AnchorChoice>,
    /// The length scale of a Gaussian kernel on θ
    #[arg(long, value_name = "L", value_parser = values::positive, help_heading = MODEL)]
    pub(crate) theta_length_scale: Option<f64>,
    /// The width over which the corner of the loss is rounded
    #[arg(long, value_name = "S", value_parser = values::positive, help_heading = MODEL)]
    pub(crate) smoothing: Option<f64>,
    /// The number of cross-validation folds
    #[arg(long, value_name = "K", help_heading = MODEL)]
    pub(crate) folds: Option<usize>,
}
