//! The error bounds beside the exact error, and what each choice of λ costs.

use anyhow::Result;
use vvrkhs_kernels::Matrix;
use vvrkhs_solvers::MultiTaskRidge;
use vvrkhs_theory::known::{Generator, Problem};
use vvrkhs_theory::{DEFAULT_DELTA, Estimates, FittedAssumptions, Norm};

use super::Options;
use crate::figure::{Panel, Style, draw};
use crate::score::{largest, means};
use crate::table::{Table, cells, figure};

const DRAWS: u32 = 5;

/// The columns of [`bounds`], each with its place on the colour scale and whether it is a bound.
const CURVES: [(&str, f64, bool); 5] = [
    ("paper's bound", 0.0, true),
    ("error at λ(m,n)", 0.0, false),
    ("sharper bound", 0.65, true),
    ("error at its λ", 0.65, false),
    ("error of predicting 0", 1.0, false),
];

/// A known problem with one sample of it.
struct Trial {
    problem: Problem,
    samples: u64,
    x: Matrix,
    y: Matrix,
}

impl Trial {
    fn new(generator: Generator, samples: u64, seed: u32) -> Result<Self> {
        let problem = generator.seed(seed.into()).generate()?;
        let (x, y) = problem.sample(samples as usize, seed.into())?;
        Ok(Self { problem, samples, x, y })
    }

    /// The exact ‖f_z − f_ρ‖_ρ at this λ, or at the one that leave-one-out picks.
    fn error(&self, lambda: Option<f64>) -> Result<f64> {
        let mut ridge = MultiTaskRidge::new().plain(true).kernel(self.problem.kernel().clone());
        if let Some(lambda) = lambda {
            ridge = ridge.lambda(lambda);
        }
        let fitted = ridge.fit(&self.x, &self.y)?.predict(&self.x)?;
        Ok(self.problem.target().distance_to_expansion(&self.x, &fitted)?.l2)
    }

    fn curves(&self) -> Result<[f64; CURVES.len()]> {
        let paper = self.problem.learning_rate(self.samples, DEFAULT_DELTA)?;
        let sharp = self.problem.sharp_rate(self.samples, DEFAULT_DELTA)?.best();
        Ok([
            paper.bound(Norm::L2).value(),
            self.error(Some(paper.lambda()))?,
            sharp.l2.value(),
            self.error(Some(sharp.lambda))?,
            self.problem.target().norms().l2,
        ])
    }

    /// The fitted bound at its own λ, the error at the training inputs there, and the error under leave-one-out.
    fn fitted(&self) -> Result<[f64; 3]> {
        // Uniform noise is sub-Gaussian with its own deviation.
        let noise = (self.problem.noise_risk() / self.problem.tasks() as f64).sqrt();
        let assumptions =
            FittedAssumptions::new().norm_bound(self.problem.target().norms().rkhs).noise(noise);
        let bounds = assumptions.check(self.problem.kernel(), &self.x, &Default::default())?;
        let error = |ridge: MultiTaskRidge| -> Result<f64> {
            let fitted = ridge
                .plain(true)
                .kernel(self.problem.kernel().clone())
                .fit(&self.x, &self.y)?
                .predict(&self.x)?;
            let truth = self.problem.target().values(&self.x)?.into_vec().into_iter();
            Ok((truth.zip(fitted.as_slice()).map(|(f, fitted)| (f - fitted).powi(2)).sum::<f64>()
                / self.samples as f64)
                .sqrt())
        };
        let bound = bounds.at_training_inputs(bounds.lambda())?;
        Ok([
            bound.error.value(),
            error(MultiTaskRidge::new().lambda(bound.lambda))?,
            error(MultiTaskRidge::new())?,
        ])
    }

    fn errors_by_choice(&self) -> Result<[f64; 5]> {
        let estimates = Estimates::new(self.problem.kernel(), &self.x, &self.y)?;
        Ok([
            self.error(None)?,
            self.error(Some(self.problem.learning_rate(self.samples, DEFAULT_DELTA)?.lambda()))?,
            self.error(Some(estimates.lambda()))?,
            self.error(Some(self.problem.sharp_rate(self.samples, DEFAULT_DELTA)?.best().lambda))?,
            self.error(Some(estimates.sharp_rate(DEFAULT_DELTA)?.best().lambda))?,
        ])
    }
}

pub fn bounds(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[&["n", "m"][..], &CURVES.map(|curve| curve.0)].concat());
    let mut usage = Vec::new();
    let mut sweep = |title, axis, xs: &[u64], size: fn(u64) -> (u64, u64)| -> Result<Panel> {
        let mut rows = Vec::new();
        for (n, m) in xs.iter().map(|&x| size(x)) {
            let generator = Generator::new().tasks(m as usize);
            let runs = options
                .over_seeds(DRAWS, |seed| Trial::new(generator.clone(), n, seed)?.curves())?;
            usage.extend(runs.iter().flat_map(|run| [run[1] / run[0], run[3] / run[2]]));
            table.row([cells![n, m], means(&runs).map(figure).to_vec()].concat());
            rows.push(means(&runs));
        }
        Ok(panel(title, axis, xs, &rows))
    };
    let mut panels = [
        sweep("4 tasks", "rows, n", &[100, 300, 1000, 3000, 10_000], |n| (n, 4))?,
        sweep("1,000 rows", "tasks, m", &[1, 2, 4, 8, 16, 32, 64], |m| (1000, m))?,
    ];
    // The panels have the same curves, and only the second has room to name them.
    for (label, shade, is_bound) in CURVES {
        panels[1].mark(style(is_bound), &[], &[]).shade(shade).label(label);
    }
    table.at_most("largest error over its bound", largest(usage), 1.0);

    for tasks in [1, 2, 4, 8, 16] {
        let runs = options.over_seeds(DRAWS, |seed| {
            Trial::new(Generator::new().tasks(tasks), 1000, seed)?.fitted()
        })?;
        let [bound, error, validated] = means(&runs);
        table.at_most(
            &format!("fitted bound over its error, n = 1,000, m = {tasks}"),
            bound / error,
            3.0,
        );
        table.at_most("the error at its λ over leave-one-out's", error / validated, 2.0);
    }
    let [gain, share] = worst_case(1.0)?;
    table.at_least("paper's bound over the sharper, n = 1,000", gain, 20.0);
    table.below("sharper bound over ‖f_ρ‖, n = 100,000", share, 1.0);
    table.note(format!(
        "L² errors and bounds at δ = {DEFAULT_DELTA}, averaged over {DRAWS} draws of the default \
         `known::Generator` (r = 1). The last two targets take the worst draw and m from 1 to 16."
    ));
    for smoothness in [0.75, 0.55] {
        let [gain, share] = worst_case(smoothness)?.map(figure);
        table.note(format!("With r = {smoothness} those two are {gain} and {share}."));
    }
    table.note(draw("bounds", &panels)?);
    Ok(table)
}

fn panel(title: &str, axis: &str, xs: &[u64], rows: &[[f64; CURVES.len()]]) -> Panel {
    let mut panel = Panel::new(title, axis, "L² error");
    panel.logarithmic = true;
    let xs: Vec<f64> = xs.iter().map(|&x| x as f64).collect();
    for (column, (_, shade, is_bound)) in CURVES.into_iter().enumerate() {
        let ys: Vec<f64> = rows.iter().map(|row| row[column]).collect();
        panel.mark(style(is_bound), &xs, &ys).shade(shade);
    }
    panel
}

fn style(is_bound: bool) -> Style {
    if is_bound { Style::Dashes } else { Style::Line }
}

/// The least gain of the sharper bound at 1,000 rows, and its largest share of ‖f_ρ‖ at 100,000.
fn worst_case(smoothness: f64) -> Result<[f64; 2]> {
    let (mut gain, mut share) = (f64::INFINITY, 0f64);
    for (tasks, seed) in (1..=16).flat_map(|tasks| (0..DRAWS).map(move |seed| (tasks, seed))) {
        let problem =
            Generator::new().tasks(tasks).smoothness(smoothness).seed(seed.into()).generate()?;
        let sharp = |n| problem.sharp_rate(n, DEFAULT_DELTA).map(|rate| rate.best().l2.value());
        gain = gain.min(
            problem.learning_rate(1000, DEFAULT_DELTA)?.bound(Norm::L2).value() / sharp(1000)?,
        );
        share = share.max(sharp(100_000)? / problem.target().norms().l2);
    }
    Ok([gain, share])
}

pub fn lambda_choice(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "r",
        "n",
        "m",
        "leave-one-out",
        "λ(m,n)",
        "λ(m,n), estimated",
        "sharper",
        "sharper, estimated",
    ]);
    for smoothness in [1.0, 0.6] {
        for (n, m) in [(100, 4), (1000, 1), (1000, 4), (1000, 16)] {
            let generator = Generator::new().tasks(m).smoothness(smoothness);
            let runs = options.over_seeds(DRAWS, |seed| {
                Trial::new(generator.clone(), n, seed)?.errors_by_choice()
            })?;
            table.row([cells![smoothness, n, m], means(&runs).map(figure).to_vec()].concat());
        }
    }
    table.note(format!(
        "The exact L² error under each choice of λ, averaged over {DRAWS} draws of `known::Generator`. \
         Its square is what the mean squared test error exceeds the noise by."
    ));
    Ok(table)
}

/// A truth of 256 eigenfunctions, and a kernel whose N(λ) grows as λ^(−½).
pub fn rough_truth(options: &Options) -> Result<Table> {
    let mut table = Table::new(&[
        "r",
        "m",
        "‖f_ρ‖",
        "bound, n = 1,000",
        "error at its λ",
        "error, leave-one-out",
        "bound, n = 10⁶",
    ]);
    let mut usage = Vec::new();
    for smoothness in [0.1, 0.25, 0.4] {
        let generator =
            |tasks| Generator::new().tasks(tasks).smoothness(smoothness).highest_frequency(256);
        let bound =
            |problem: &Problem, n| problem.sharp_rate(n, DEFAULT_DELTA).map(|rate| rate.best());
        for tasks in [1, 4, 16] {
            let runs = options.over_seeds(DRAWS, |seed| {
                let trial = Trial::new(generator(tasks), 1000, seed)?;
                let (best, later) =
                    (bound(&trial.problem, 1000)?, bound(&trial.problem, 1_000_000)?);
                let errors = [trial.error(Some(best.lambda))?, trial.error(None)?];
                Ok([best.l2.trivial(), best.l2.value(), errors[0], errors[1], later.l2.value()])
            })?;
            usage.extend(runs.iter().map(|run| run[2] / run[1]));
            table.row([cells![smoothness, tasks], means(&runs).map(figure).to_vec()].concat());
        }
        let at = |tasks, n| Result::<f64>::Ok(bound(&generator(tasks).generate()?, n)?.l2.value());
        let power_of_n = (at(16, 10_000_000)? / at(16, 1_000_000)?).log10();
        let power_of_m = (at(256, 10_000_000)? / at(16, 10_000_000)?).log(16.0);
        let [found_n, found_m, of_n, of_m] =
            [power_of_n, power_of_m, -smoothness / 1.5, 0.5 + smoothness / 1.5].map(figure);
        table.note(format!(
            "With r = {smoothness} the bound goes as n^{found_n} from 10⁶ to 10⁷ rows, and as m^{found_m} from 16 to 256 tasks. \
             The rate says {of_n} and {of_m}."
        ));
    }
    table.at_most("largest error over its bound", largest(usage), 1.0);
    Ok(table)
}
