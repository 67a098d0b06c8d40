//! `vvrkhs spectrum`.

use anyhow::Result;
use serde_json::json;
use vvrkhs::diagnostics::effective_kernel;
use vvrkhs::{Context, Mercer, Model};

use super::{draw, print_json};
use crate::arguments::Spectrum;
use crate::console::Console;
use crate::dataset::{Dataset, load_model};
use crate::output::{check_writable, print};
use crate::plots;
use crate::text::{Grid, percent, short};

/// Larger tables are thinned to about this many rows: the leading eigenvalues have settled by then.
const MOST_ROWS: usize = 5000;
/// Up to this size every eigenvalue is found, which makes the effective dimension exact.
const MOST_DECOMPOSED: usize = 1500;

pub(super) fn run(arguments: &Spectrum, console: &Console, context: &Context<'_>) -> Result<()> {
    let Spectrum { source, count, presentation } = arguments;
    if let Some(path) = &presentation.plot {
        check_writable(path, &[&source.model, &source.file.data])?;
    }
    let file = load_model(&source.model)?;
    let data = Dataset::unlabelled(&file, source, console)?.thinned(MOST_ROWS);
    let (x, count, kernel) = (&data.seen.x, usize::from(*count), effective_kernel(file.model())?);
    // Only the ridge's λ is on the scale of these eigenvalues.
    let lambda = matches!(file.model(), Model::Ridge(_)).then(|| file.model().report().lambda());
    let size = x.rows() * if kernel.as_separable().is_some() { 1 } else { kernel.tasks() };
    let leading = (lambda.is_none() || size > MOST_DECOMPOSED).then_some(count);
    let mercer = Mercer::with(&kernel, x, data.weights(), leading, context)
        .map_err(|error| data.blame(error))?;
    console.clear();

    let eigenvalues = &mercer.eigenvalues()[..count.min(mercer.eigenvalues().len())];
    let dimension = lambda.map(|lambda| mercer.effective_dimension(lambda)).transpose()?;
    if let Some(path) = &presentation.plot {
        draw(path, &plots::spectrum(&mercer, eigenvalues, lambda, &data)?)?;
    }
    if presentation.json {
        return print_json(&json!({
            "rows": x.rows(),
            "eigenvalues": eigenvalues,
            "trace": mercer.trace(),
            "complete": leading.is_none(),
            "lambda": lambda,
            "effective_dimension": dimension,
        }));
    }
    let mut figures = Grid::default();
    figures.entry("Rows", data.describe_rows());
    figures.entry("Trace", short(mercer.trace()));
    if let Some((lambda, dimension)) = lambda.zip(dimension) {
        let [lambda, dimension] = [lambda, dimension].map(short);
        let hedge = if leading.is_some() { "at most " } else { "" };
        figures.entry("Effective dimension", format_args!("{hedge}{dimension} at λ = {lambda}"));
    }
    let mut table = Grid::headed(["j", "eigenvalue", "share of the trace so far"]);
    for (j, &eigenvalue) in (1..).zip(eigenvalues) {
        let share = 1.0 - mercer.truncation_error(j) / mercer.trace();
        table.row([j.to_string(), short(eigenvalue), percent(share)]);
    }
    print(format!("{figures}\n{table}"))
}
