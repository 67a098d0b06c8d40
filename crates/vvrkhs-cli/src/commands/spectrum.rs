//! `vvrkhs spectrum`.

use anyhow::Result;
use serde_json::json;
use vvrkhs::diagnostics::effective_kernel;
use vvrkhs::{Context, Mercer, Model};

use super::{draw, print_json};
use crate::arguments::Spectrum;
use crate::console::Console;
use crate::dataset::{Dataset, load_model, locate};
use crate::output::{check_writable, print};
use crate::plots;
use crate::text::{Grid, percent, short};

/// Larger tables are thinned evenly to this many rows: the leading eigenvalues have settled by then.
const MOST_ROWS: usize = 5000;

pub(super) fn run(
    Spectrum { source, count, presentation }: &Spectrum,
    console: &Console,
    context: &Context<'_>,
) -> Result<()> {
    presentation
        .plot
        .iter()
        .try_for_each(|path| check_writable(path, &[&source.model, &source.file.data]))?;
    let file = load_model(&source.model)?;
    let mut data = Dataset::unlabelled(&file, source, console)?;
    data.schema = file.schema().cloned().unwrap_or(data.schema);
    let all = data.seen.x.rows();
    let rows: Vec<usize> = (0..all.min(MOST_ROWS)).map(|k| k * all / all.min(MOST_ROWS)).collect();
    let weights: Option<Vec<f64>> =
        data.weights().map(|weights| rows.iter().map(|&row| weights[row]).collect());
    let x = data.seen.x.select_rows(&rows);
    let mercer = Mercer::with(
        &effective_kernel(file.model())?,
        &x,
        weights.as_deref(),
        Some((*count).into()),
        context,
    )
    .map_err(|error| {
        locate(error, &data.reader, &data.schema, |row| Some(data.seen.rows[*rows.get(row)?]))
    })?;
    console.clear();

    // Only the ridge's λ is on the scale of these eigenvalues.
    let lambda = matches!(file.model(), Model::Ridge(_)).then(|| file.model().report().lambda());
    let dimension = lambda.map(|lambda| mercer.effective_dimension(lambda)).transpose()?;
    if let Some(path) = &presentation.plot {
        draw(path, &plots::spectrum(&mercer, lambda, &data)?)?;
    }
    if presentation.json {
        let (eigenvalues, trace) = (mercer.eigenvalues(), mercer.trace());
        return print_json(&json!({
            "rows": rows.len(), "eigenvalues": eigenvalues, "trace": trace, "lambda": lambda, "effective_dimension": dimension,
        }));
    }
    let mut figures = Grid::default();
    figures.entry(
        "Rows",
        if rows.len() < all { format!("{} of {all}", rows.len()) } else { all.to_string() },
    );
    figures.entry("Trace", short(mercer.trace()));
    if let Some((lambda, dimension)) = lambda.zip(dimension) {
        figures.entry(
            "Effective dimension",
            format_args!("at most {} at λ = {}", short(dimension), short(lambda)),
        );
    }
    let mut table = Grid::headed(["j", "eigenvalue", "share of the trace so far"]);
    for (j, &eigenvalue) in (1..).zip(mercer.eigenvalues()) {
        table.row([
            j.to_string(),
            short(eigenvalue),
            percent(1.0 - mercer.truncation_error(j) / mercer.trace()),
        ]);
    }
    print(format!("{figures}\n{table}"))
}
