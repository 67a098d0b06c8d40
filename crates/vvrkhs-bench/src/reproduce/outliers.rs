//! How well default level sets rank known outliers.

use anyhow::Result;
use vvrkhs::score::ProbabilityScore;
use vvrkhs::table::Roles;
use vvrkhs::{Context, Data, Estimator, LevelSetEstimation};

use super::Options;
use super::sets::sets;
use crate::exchange::Figures;
use crate::score::means;
use crate::table::{Table, cells, figure};

pub fn ranking(options: &Options) -> Result<Table> {
    let mut table =
        Table::new(&["set", "rows", "trained on clean rows", "on all rows", "clean, s", "all, s"]);
    let (context, mut all) = (Context::new().threads(1), Vec::new());
    for set in sets(options, "anomaly")? {
        let [train, test] = set.split(
            set.tested(),
            Roles::new(),
            (&Estimator::from(LevelSetEstimation::new()), false),
        )?;
        let clean = train.x.select_rows(&Vec::from_iter(
            (0..train.x.rows()).filter(|&row| train.y[(row, 0)] == 0.0),
        ));
        let measure = |x, contaminated| -> Result<[f64; 2]> {
            let (mut figures, settings) =
                (Figures::default(), LevelSetEstimation::new().contaminated(contaminated));
            let levels = figures.timed("work", || {
                context.run(|| settings.fit_with(Data::unlabelled(x), &context)?.level(&test.x))
            })?;
            let is_normal =
                Vec::from_iter(test.positives().into_iter().map(|is_outlier| !is_outlier));
            Ok([
                ProbabilityScore::new(&is_normal, &levels, None)?.auc.unwrap_or(f64::NAN),
                figures.get("work_cpu_seconds"),
            ])
        };
        let [clean, mixed] = [measure(&clean, false)?, measure(&train.x, true)?];
        all.push([clean[0], mixed[0], clean[1], mixed[1]]);
        table.row([cells![set.name, set.rows()], all[all.len() - 1].map(figure).into()].concat());
    }
    let [clean, mixed, seconds, _] = means(&all);
    table.at_least("mean ROC area, trained on clean rows", clean, 0.92);
    table.at_least("mean ROC area, trained on all rows", mixed, 0.82);
    table.note(format!(
        "Fitting the clean rows and ranking the rest takes {} processor seconds in all.",
        figure(seconds * all.len() as f64)
    ));
    Ok(table)
}
