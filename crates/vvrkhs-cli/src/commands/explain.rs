//! `vvrkhs explain`.

use anyhow::Result;
use serde_json::json;
use vvrkhs::explain::{Effect, Explainer, reference_rows};
use vvrkhs::{Model, Question};

use super::{draw, print_json};
use crate::arguments::{Explain, wrong_call};
use crate::console::Console;
use crate::dataset::{Dataset, answer_names, input_named, load_model};
use crate::output::{check_writable, print};
use crate::plots::{self, Explanation};
use crate::text::{Grid, first_few, percent, short};

pub(super) fn run(
    Explain { source, of, along, presentation, look }: &Explain,
    console: &Console,
) -> Result<()> {
    presentation
        .plot
        .iter()
        .try_for_each(|path| check_writable(path, &[&source.model, &source.file.data]))?;
    let file = load_model(&source.model)?;
    let data = Dataset::unlabelled(&file, source, console)?;
    let names = answer_names(file.model(), &data.schema);
    let unknown = |name| {
        wrong_call(format!("--of is `{name}`, but the model answers {}", first_few(&names, 12)))
    };
    let answer = of.as_ref().map_or(Ok(0), |name| {
        names.iter().position(|known| known == name).ok_or_else(|| unknown(name))
    })?;
    let along = data
        .reader
        .columns_named(along)
        .iter()
        .map(|name| input_named(&data.schema, &data.reader, name))
        .collect::<Result<Vec<_>>>()?;
    let explainer = Explainer::new(
        &file.clone().with_schema(data.schema.clone())?,
        &reference_rows(data.seen.data())?,
    )?;
    let (importance, spread) = (explainer.importance()?, explainer.spread_importance()?);
    let mut order = if along.is_empty() { Vec::from_iter(0..importance.len()) } else { along };
    order.sort_by(|&a, &b| importance[b].total_cmp(&importance[a]));
    let effect = |(done, &input): (usize, &usize)| {
        console.step("varying each column", done as u64, Some(order.len() as u64));
        Ok((input, explainer.effect(input, answer)?))
    };
    let effects = order.iter().enumerate().map(effect).collect::<Result<Vec<_>>>()?;
    console.clear();
    let answer = match file.model() {
        Model::MultiClass(..) => format!("probability of {}", names[answer]),
        Model::Quantile(_) | Model::JointQuantile(_)
            if explainer.main_question() == Question::Mean =>
        {
            format!("mean of {}", names[answer])
        }
        Model::Quantile(_) | Model::JointQuantile(_) => format!("median of {}", names[answer]),
        _ => names[answer].clone(),
    };
    let found = Explanation { answer, importance, spread, effects };
    if let Some(path) = &presentation.plot {
        draw(path, &plots::explanation(&found, &data).styled(look.style()))?;
    }
    let name = |input: usize| data.schema.inputs()[input].name();
    if presentation.json {
        let column = |(input, effect): &(usize, Effect)| json!({ "name": name(*input), "importance": found.importance[*input], "spread_importance": found.spread.as_ref().map(|spread| spread[*input]), "effect": effect });
        return print_json(
            &json!({ "task": file.model().task(), "answer": found.answer, "columns": Vec::from_iter(found.effects.iter().map(column)) }),
        );
    }
    let as_factors = data.schema.exposure().is_some()
        && found.effects.iter().all(|(_, effect)| !effect.factors.is_empty());
    let mut table = Grid::headed(
        ["column", "importance"]
            .into_iter()
            .chain(found.spread.as_ref().map(|_| "to the spread"))
            .chain(if as_factors {
                ["least factor", "greatest factor"]
            } else {
                ["least effect", "greatest effect"]
            }),
    );
    for (input, effect) in &found.effects {
        let shares = [&found.importance]
            .into_iter()
            .chain(&found.spread)
            .map(|shares| percent(shares[*input]));
        let extreme = |sign: f64| {
            let k = (0..effect.values.len())
                .max_by(|&a, &b| (sign * effect.effects[a]).total_cmp(&(sign * effect.effects[b])))
                .unwrap_or(0);
            let value = effect.categories.get(k).cloned().unwrap_or_else(|| {
                data.schema.inputs()[*input]
                    .written(effect.values[k])
                    .unwrap_or_else(|| short(effect.values[k]))
            });
            format!(
                "{} at {value}",
                short(if as_factors { effect.factors[k] } else { effect.effects[k] })
            )
        };
        table.row(
            [name(*input).to_owned()].into_iter().chain(shares).chain([-1.0, 1.0].map(extreme)),
        );
    }
    let mut note = Grid::default();
    note.row([format!(
        "{} the {} when that column alone is changed.",
        if as_factors { "A factor multiplies" } else { "An effect is the mean change in" },
        found.answer
    )]);
    print(format!("{table}\n{note}"))
}
