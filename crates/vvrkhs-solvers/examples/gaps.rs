//! Three sensors watch the same tide. One fails for a while, and the others fill its gap.

use vvrkhs_solvers::{Coupling, Error, Matrix, MultiTaskRidge};

fn main() -> Result<(), Error> {
    let hours: Vec<f64> = (0..120).map(|i| f64::from(i) / 4.0).collect();
    let tide = |t: f64| (t / 2.0).sin() + 0.5 * (1.3 * t).sin();
    let truth = Matrix::from_fn(120, 3, |i, sensor| [1.0, -0.7, 2.5][sensor] * tide(hours[i]));
    let gap = 50..85;
    let readings = Matrix::from_fn(120, 3, |i, sensor| match sensor {
        2 if gap.contains(&i) => f64::NAN,
        _ => truth[(i, sensor)] + 0.1 * ((7 * i * i + sensor) as f64).sin(),
    });

    let together = MultiTaskRidge::new().coupling(Coupling::Full).fit(&hours, &readings)?;
    let alone =
        MultiTaskRidge::new().coupling(Coupling::MixedEffect(0.0)).fit(&hours, &readings)?;
    for (name, model) in [("together", &together), ("alone", &alone)] {
        let (filled, spread) = (model.predict(&hours)?, model.predict_std(&hours)?);
        let error = gap.clone().map(|i| (filled[(i, 2)] - truth[(i, 2)]).abs()).fold(0.0, f64::max);
        println!(
            "{name}: worst error in the gap {error:.2}, predicted spread {:.2}",
            spread[(67, 2)]
        );
    }
    if let Some(correlations) = together.task_correlations() {
        println!("learned correlations with the third sensor: {:.2?}", correlations.row(2));
    }
    Ok(())
}
