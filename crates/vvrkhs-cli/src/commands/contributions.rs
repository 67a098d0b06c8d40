//! The columns of `vvrkhs predict --contributions`, which add up to an answer beside them.

use vvrkhs::explain::{Contributions, Explainer};
use vvrkhs::internal::Kind;
use vvrkhs::{Matrix, Model, Question};

use super::thetas::question_at;
use crate::arguments::Predict;
use crate::dataset::output_names;
use crate::writer::{Cells, Columns};

/// Rows, and what else the table says of each.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) x: &'a Matrix,
    pub(super) tasks: Option<&'a [usize]>,
    pub(super) lasted: &'a [f64],
}

/// The answer that is explained is that at the one θ, else the mean, else the one value of `--cdf`, else the main one. Of
/// several classes it is the likeliest's probability.
pub(super) fn add(
    model: &Model,
    (arguments, thetas): (&Predict, &[f64]),
    explainer: &Explainer,
    Batch { x, tasks, lasted }: Batch<'_>,
    columns: &mut Columns<'_>,
) -> vvrkhs::Result<()> {
    let values =
        arguments.cdf.repeat(if arguments.cdf.len() == 1 { x.rows() * model.outputs() } else { 0 });
    let horizons = &Vec::from_iter(if let Model::Survival(model) = model {
        Some(model.follow_up())
    } else {
        None
    });
    let question = match (tasks, question_at(model, thetas, lasted)) {
        (Some(tasks), _) => Question::OutputOf(tasks),
        (_, Some(question)) => question,
        _ if !horizons.is_empty() => Question::MeanTime { horizons, lasted },
        _ if arguments.mean => Question::Mean,
        _ if !values.is_empty() => Question::Cdf(&values),
        _ => explainer.main_question(),
    };
    let Contributions { base, inputs, .. } = explainer.contributions(question, x)?;
    let mut parts = Vec::from_iter([base].into_iter().chain(inputs));
    if let Model::MultiClass(model, _) = model {
        let classes = model.predict(x)?;
        parts.iter_mut().for_each(|part| {
            *part = Matrix::from_fn(x.rows(), 1, |row, _| part[(row, classes[row])])
        });
    }
    let (schema, outputs) = (explainer.schema(), output_names(model, Some(explainer.schema())));
    let prefixes = match parts[0].cols() {
        1 => vec![String::new()],
        _ => outputs.iter().map(|name| format!("{name}_")).collect(),
    };
    for (answer, prefix) in prefixes.iter().enumerate() {
        let inputs = schema.inputs().iter().map(|input| format!("contribution_{}", input.name()));
        let named = ["base".into()].into_iter().chain(inputs).zip(&parts);
        columns.extend(
            named.map(|(name, part)| {
                (format!("{prefix}{name}"), Cells::Numbers(part.column(answer)))
            }),
        );
    }
    let names = match (model.kind(), column_of(question)) {
        (Kind::Curves(_), None) => outputs,
        (_, name) => name
            .iter()
            .flat_map(|name| prefixes.iter().map(move |prefix| format!("{prefix}{name}")))
            .collect(),
    };
    if names.first().is_some_and(|first| columns.iter().all(|(name, _)| name != first)) {
        let answers = model.answer(question, x)?;
        columns.extend(
            names
                .into_iter()
                .enumerate()
                .map(|(k, name)| (name, Cells::Numbers(answers.column(k)))),
        );
    }
    Ok(())
}

/// The name of an answer that options can leave out of the output.
fn column_of(question: Question<'_>) -> Option<String> {
    Some(match question {
        Question::Quantiles([level]) => format!("q{level}"),
        Question::Expectiles([level]) => format!("e{level}"),
        Question::Curve([theta]) => format!("curve@{theta}"),
        Question::MeanTime { horizons: [horizon], .. } => format!("mean@{horizon}"),
        Question::Mean => "mean".into(),
        Question::Probability => "probability".into(),
        Question::Level => "level".into(),
        _ => return None,
    })
}
