//! `vvrkhs explain`.

use anyhow::Result;
use serde_json::json;
use vvrkhs::explain::{Effect, Explainer};
use vvrkhs::internal::Task;
use vvrkhs::{Model, Question};

use super::thetas::{self, only_for, question_at};
use super::{draw, print_json};
use crate::arguments::{Explain, wrong_call};
use crate::console::Console;
use crate::dataset::{Dataset, answer_names, input_named, load_model};
use crate::output::{check_writable, print};
use crate::plots::{self, Explanation};
use crate::text::{Grid, first_few, percent, short};

pub(super) fn run(
    Explain { source, of, at, mean, along, presentation, look }: &Explain,
    console: &Console,
) -> Result<()> {
    presentation
        .plot
        .iter()
        .try_for_each(|path| check_writable(path, &[&source.model, &source.file.data]))?;
    let file = load_model(&source.model)?;
    let asked = asked(file.model(), at.as_slice(), *mean)?;
    let data = Dataset::unlabelled(&file, source, console)?;
    let mut names = answer_names(file.model(), &data.schema);
    if matches!(asked, Some(Question::Curve(_))) {
        names = vec!["curve".into()];
    }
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
    let named = file.clone().with_schema(data.schema.clone())?;
    let explainer =
        Explainer::of_data(&named, data.seen.data()).map_err(|error| data.blame(error))?;
    let question = asked.unwrap_or(explainer.main_question());
    let importance =
        asked.map_or_else(|| explainer.importance(), |asked| explainer.importance_to(asked))?;
    let spread = explainer.spread_importance()?;
    let mut order = if along.is_empty() { Vec::from_iter(0..importance.len()) } else { along };
    order.sort_by(|&a, &b| importance[b].total_cmp(&importance[a]));
    let effect = |(done, &input): (usize, &usize)| {
        console.step("varying each column", done as u64, Some(order.len() as u64));
        Ok((input, explainer.effect_on(question, input, answer)?))
    };
    let effects = order.iter().enumerate().map(effect).collect::<Result<Vec<_>>>()?;
    console.clear();
    let answer = in_words(file.model(), question, &names[answer]);
    let is_of_mean = matches!(asked.unwrap_or(explainer.importance_question()), Question::Mean);
    let found = Explanation { answer, importance, is_of_mean, spread, effects };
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
        "{} the answer ({}) when that column alone is changed.",
        if as_factors { "A factor multiplies" } else { "An effect is the mean change in" },
        found.answer
    )]);
    print(format!("{table}\n{note}"))
}

/// The question of `--at` or `--mean`, if either is given.
fn asked<'a>(model: &Model, at: &'a [f64], mean: bool) -> Result<Option<Question<'a>>> {
    only_for(Task::Quantile, model, [("--mean", mean && !matches!(model, Model::Survival(_)))])?;
    if at.is_empty() {
        return Ok(mean.then_some(Question::Mean));
    }
    let task = model.kind().task();
    thetas::check("--at", at, task)?;
    if let Model::Survival(model) = model
        && at[0] > model.follow_up()
    {
        return Err(wrong_call(format!(
            "--at is {}, but the follow-up ends at {}",
            at[0],
            model.follow_up()
        )));
    }
    let question = if mean && task == Task::Survival {
        Some(Question::MeanTime { horizons: at, lasted: &[] })
    } else if mean {
        return Err(wrong_call("give only one of --at and --mean"));
    } else {
        question_at(model, at, &[])
    };
    let refusal =
        || wrong_call(format!("what is explained of {} does not depend on --at", task.a_model()));
    question.map(Some).ok_or_else(refusal)
}

/// `name` is that of the target, class or main answer.
fn in_words(model: &Model, question: Question<'_>, name: &str) -> String {
    match question {
        Question::Probabilities => format!("probability of {name}"),
        Question::Mean if model.kind().task() == Task::Quantile => format!("mean of {name}"),
        Question::Quantiles([0.5]) => format!("median of {name}"),
        Question::Quantiles([level]) => format!("{level} quantile of {name}"),
        Question::Expectiles([level]) if *level != 0.5 => format!("{level} expectile of {name}"),
        Question::Survival { times: [time], .. } => format!("chance of lasting past {time}"),
        Question::MeanTime { horizons: [horizon], .. } => format!("mean time up to {horizon}"),
        Question::Curve([theta]) | Question::Raw([theta]) => format!("{name} at θ = {theta}"),
        _ => name.into(),
    }
}
