//! Scores as tables of text.

use vvrkhs::Label;
use vvrkhs::internal::{Figures, Named};
use vvrkhs::score::{
    DecisionScore, LevelSetScore, MultiClassScore, QuantileScore, RegressionScore, SetScore,
    TailScore,
};
use vvrkhs::table::Schema;

use super::parts::Part;
use crate::text::{Grid, maybe, percent, short};

const MOST_CONFUSED: usize = 12;

/// Cells, each with its heading.
type Line = Vec<(String, String)>;

/// Scores as they are printed: single figures, then tables.
pub(super) struct Layout {
    pub(super) headline: Vec<(&'static str, String)>,
    pub(super) tables: Vec<Grid>,
}

pub(super) fn layout(figures: &Figures, schema: &Schema, labels: &[Label]) -> Layout {
    match figures {
        Figures::Regression { targets, tasks } => {
            let mut tables = vec![regression_table("target", targets)];
            if let Some((column, tasks)) = schema.task_column().zip(tasks.as_ref()) {
                tables.push(regression_table(column, tasks));
            }
            Layout { headline: Vec::new(), tables }
        }
        Figures::Quantiles { score, crps, tails } => Layout {
            headline: vec![("Pinball loss", short(score.pinball)), ("CRPS", short(*crps))],
            tables: quantile_tables(score)
                .into_iter()
                .chain((!tails.is_empty()).then(|| quantile_tails(tails)))
                .collect(),
        },
        Figures::Classes { score, accuracy, decisions, tails } => Layout {
            headline: vec![
                ("Accuracy", percent(*accuracy)),
                ("Brier score", short(score.brier)),
                ("Log loss", short(score.log_loss)),
                ("ROC area", maybe(score.auc)),
            ],
            tables: vec![decision_table(decisions), probability_tails(tails)],
        },
        Figures::JointQuantiles { energy_score, .. } => Layout {
            headline: vec![("Energy score", short(*energy_score))],
            tables: vec![lines_table(in_brief(figures))],
        },
        Figures::MultiClass { score, sets } => Layout {
            headline: vec![
                ("Accuracy", percent(score.accuracy)),
                ("Brier score", short(score.brier)),
                ("Log loss", short(score.log_loss)),
            ],
            tables: [confusion_table(score, labels), reliability_table(score)]
                .into_iter()
                .chain((!sets.is_empty()).then(|| set_table(sets)))
                .collect(),
        },
        Figures::Expectiles { loss, levels } => {
            let mut table = Grid::headed(["level", "loss", "share of the error below"]);
            levels.iter().for_each(|one| {
                table.row([one.level.to_string(), short(one.loss), percent(one.share_below)])
            });
            Layout { headline: vec![("Expectile loss", short(*loss))], tables: vec![table] }
        }
        Figures::Survival(score) => {
            let mut table = Grid::headed([
                "time",
                "Brier score",
                "Kaplan–Meier's",
                "predicted to last",
                "lasted",
            ]);
            for one in &score.horizons {
                table.row([
                    short(one.time),
                    short(one.brier),
                    short(one.kaplan_meier),
                    percent(one.predicted),
                    percent(one.observed),
                ]);
            }
            let headline = vec![
                ("Brier score", short(score.brier)),
                ("Kaplan–Meier's", short(score.kaplan_meier)),
                ("Concordance", maybe(score.concordance)),
            ];
            Layout { headline, tables: vec![table] }
        }
        Figures::LevelSets(score) => Layout {
            headline: vec![("Largest gap", short(score.largest_gap))],
            tables: vec![level_table(score)],
        },
    }
}

fn regression_table(heading: &str, scores: &[Named<RegressionScore>]) -> Grid {
    let mut table = Grid::headed([heading, "rows", "RMSE", "MAE", "R²"]);
    for Named { name, score } in scores {
        table.row([
            name.clone(),
            score.rows.to_string(),
            short(score.rmse),
            short(score.mae),
            maybe(score.r2),
        ]);
    }
    table
}

fn quantile_tables(score: &QuantileScore) -> Vec<Grid> {
    let mut levels = Grid::headed(["level", "pinball", "share below"]);
    for one in &score.levels {
        levels.row([one.level.to_string(), short(one.pinball), percent(one.share_below)]);
    }
    let mut intervals = Grid::headed(["interval", "coverage", "mean width"]);
    for one in &score.intervals {
        intervals.row([percent(one.nominal), percent(one.coverage), short(one.width)]);
    }
    if score.intervals.is_empty() { vec![levels] } else { vec![levels, intervals] }
}

fn decision_table(decisions: &[DecisionScore]) -> Grid {
    let mut table = Grid::headed(["θ", "cost", "accuracy", "sensitivity", "specificity"]);
    let share = |share: Option<f64>| share.map_or("-".into(), percent);
    for one in decisions {
        table.row([
            short(one.theta),
            short(one.cost),
            percent(one.accuracy),
            share(one.sensitivity),
            share(one.specificity),
        ]);
    }
    table
}

/// Where a column for each class would not fit a terminal, it gives each one's commonest mistake.
fn confusion_table(score: &MultiClassScore, labels: &[Label]) -> Grid {
    let rows = labels.iter().zip(&score.confusion).enumerate();
    if labels.len() <= MOST_CONFUSED {
        let mut table = Grid::headed(
            ["observed, as".into()].into_iter().chain(labels.iter().map(Label::to_string)),
        );
        labels.iter().zip(&score.confusion).for_each(|(label, row)| {
            table.row([label.to_string()].into_iter().chain(row.iter().copied().map(short)))
        });
        return table;
    }
    let mut table = Grid::headed(["observed", "right", "wrong", "most often as"]);
    for (class, (label, row)) in rows {
        let mistakes = (0..row.len()).filter(|&other| other != class && row[other] > 0.0);
        let commonest = mistakes.clone().max_by(|&a, &b| row[a].total_cmp(&row[b]));
        let wrong = mistakes.map(|other| row[other]).sum();
        table.row([
            label.to_string(),
            short(row[class]),
            short(wrong),
            commonest.map_or("-".into(), |other| labels[other].to_string()),
        ]);
    }
    table
}

fn reliability_table(score: &MultiClassScore) -> Grid {
    let mut table = Grid::headed(["likeliest class's probability", "rows", "right"]);
    score.reliability.iter().for_each(|bin| {
        table.row([percent(bin.predicted), bin.rows.to_string(), percent(bin.observed)])
    });
    table
}

fn set_table(sets: &[SetScore]) -> Grid {
    let mut table = Grid::headed(["set", "coverage", "mean size"]);
    sets.iter()
        .for_each(|one| table.row([percent(one.nominal), percent(one.coverage), short(one.size)]));
    table
}

fn level_table(score: &LevelSetScore) -> Grid {
    let mut table = Grid::headed(["θ", "flagged"]);
    for level in &score.levels {
        table.row([level.theta.to_string(), percent(level.flagged)]);
    }
    table
}

fn quantile_tails(tails: &[TailScore]) -> Grid {
    let mut table = Grid::headed(["tail", "rows expected", "rows found"]);
    for TailScore { level, expected, observed, .. } in tails {
        let side = if *level < 0.5 { "below" } else { "above" };
        table.row([format!("{side} {level}"), short(*expected), short(*observed)]);
    }
    table
}

fn probability_tails(tails: &[TailScore]) -> Grid {
    let mut table = Grid::headed(["probability", "rows", "errors expected", "errors found"]);
    for TailScore { level, rows, expected, observed, .. } in tails {
        let side = if *level < 0.5 { "under" } else { "over" };
        table.row([
            format!("{side} {level}"),
            rows.to_string(),
            short(*expected),
            short(*observed),
        ]);
    }
    table
}

/// A line for each part, or for each of its targets.
pub(super) fn parts_table(column: &str, parts: &[Part]) -> Grid {
    let of_part = |part: &Part| {
        let first =
            [(column.to_owned(), part.name.clone()), ("rows".into(), part.rows.to_string())];
        in_brief(&part.figures).into_iter().map(move |line| [&first[..], &line].concat())
    };
    lines_table(parts.iter().flat_map(of_part).collect())
}

fn lines_table(lines: Vec<Line>) -> Grid {
    let mut table = Grid::headed(lines.iter().take(1).flatten().map(|(heading, _)| heading));
    lines.iter().for_each(|line| table.row(line.iter().map(|(_, cell)| cell)));
    table
}

/// The named figures that show a part's calibration.
fn in_brief(figures: &Figures) -> Vec<Line> {
    let named = |name: &str, value: String| (name.to_owned(), value);
    match figures {
        Figures::Regression { targets, .. } => {
            let line = |Named { name, score }: &Named<RegressionScore>| {
                vec![
                    named("target", name.clone()),
                    named("RMSE", short(score.rmse)),
                    named("bias", short(score.bias)),
                ]
            };
            targets.iter().map(line).collect()
        }
        Figures::Quantiles { score, .. } => {
            let widest = score.intervals.iter().max_by(|a, b| a.nominal.total_cmp(&b.nominal));
            let mut line = vec![named("pinball", short(score.pinball))];
            line.extend(widest.map(|one| {
                (format!("in the {} interval", percent(one.nominal)), percent(one.coverage))
            }));
            let mut shown = vec![0, score.levels.len() / 2, score.levels.len() - 1];
            shown.dedup();
            let levels = shown.into_iter().map(|index| &score.levels[index]);
            line.extend(
                levels.map(|one| (format!("below {}", one.level), percent(one.share_below))),
            );
            vec![line]
        }
        Figures::Classes { score, .. } => vec![vec![
            named("Brier score", short(score.brier)),
            named("mean probability", percent(score.predicted)),
            named("positive", percent(score.observed)),
        ]],
        Figures::JointQuantiles { targets, .. } => {
            let line = |Named { name, score }: &Named<Figures>| {
                [vec![named("target", name.clone())], in_brief(score).concat()].concat()
            };
            targets.iter().map(line).collect()
        }
        Figures::MultiClass { score, .. } => vec![vec![
            named("accuracy", percent(score.accuracy)),
            named("Brier score", short(score.brier)),
        ]],
        Figures::Expectiles { loss, .. } => vec![vec![named("expectile loss", short(*loss))]],
        Figures::Survival(score) => vec![vec![
            named("Brier score", short(score.brier)),
            named("Kaplan–Meier's", short(score.kaplan_meier)),
            named("concordance", maybe(score.concordance)),
        ]],
        Figures::LevelSets(score) => {
            let levels = score.levels.iter();
            vec![levels.map(|one| (format!("at {}", one.theta), percent(one.flagged))).collect()]
        }
    }
}
