//! The options of plots.

use clap::Args;

use super::values;
use crate::chart::Style;

const PLOT: &str = "The plot";

/// How any figure looks. Labels and logarithms apply to the first panel's axes, and to others of the same name.
#[derive(Args, Clone, Default)]
pub(crate) struct Look {
    /// The title
    #[arg(long, value_name = "TEXT", help_heading = PLOT)]
    title: Option<String>,
    /// The label of the horizontal axis
    #[arg(long, value_name = "TEXT", help_heading = PLOT)]
    x_label: Option<String>,
    /// The label of the vertical axis
    #[arg(long, value_name = "TEXT", help_heading = PLOT)]
    y_label: Option<String>,
    /// The size in pixels, such as 800x500
    #[arg(long, value_name = "WxH", value_parser = values::pixels, help_heading = PLOT)]
    size: Option<(f64, f64)>,
    /// Make the horizontal axis logarithmic
    #[arg(long, help_heading = PLOT)]
    log_x: bool,
    /// Make the vertical axis logarithmic
    #[arg(long, help_heading = PLOT)]
    log_y: bool,
}

/// What is drawn of a model, and how.
#[derive(Args, Clone, Default)]
pub(crate) struct Drawing {
    /// Draw the answers along this input, with the others at their medians or commonest values
    #[arg(long, value_name = "COL", help_heading = PLOT)]
    pub(crate) along: Option<String>,
    /// The θ to draw: of quantiles, expectiles, decision boundaries or level sets, or a survival model's horizon
    #[arg(long, value_name = "θ,θ,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = values::finite, help_heading = PLOT)]
    pub(crate) levels: Vec<f64>,
    /// The series of a panel to draw. Where several columns name one, join their values with ` / ` [default: the first nine]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', help_heading = PLOT)]
    pub(crate) series: Vec<String>,
    #[command(flatten)]
    pub(crate) look: Look,
}

impl Look {
    pub(crate) fn style(&self) -> Style {
        let Self { title, x_label, y_label, size, log_x, log_y } = self.clone();
        Style { title, labels: [x_label, y_label], logarithmic: [log_x, log_y], size }
    }
}
