//! Our side of every comparison: all the settings that any experiment gives to vvrkhs.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;
use vvrkhs::{Estimator, ModelFile, Question};
use vvrkhs_itl::{
    CostClassification, CostModel, LevelSetEstimation, LevelSetModel, QuantileModel,
    QuantileRegression,
};
use vvrkhs_kernels::{Anchors, Context, Kernel, KernelFamily, Matrix};
use vvrkhs_solvers::{Coupling, Data, MultiTaskRidge, RidgeModel};

use crate::THREADS;
use crate::data::Rows;
use crate::exchange::{Answer, Figures, Problem};
use crate::score;

/// The centres of the large models and of the kernel product.
pub const CENTRES: usize = 1000;

/// The rows that are answered one at a time.
const SINGLE_ROWS: usize = 500;

/// Work that runs in a process of its own. Its peer in `scripts/` has the same constants.
#[derive(Clone, Copy, ValueEnum)]
pub enum Job {
    Gram,
    KernelProduct,
    Ridge,
    RidgePath,
    Nystrom,
    LargeRidge,
    TaskRidge,
    Engine,
    Quantiles,
    LargeQuantiles,
    DefaultQuantiles,
    DefaultRidge,
    DefaultMedian,
    DefaultClasses,
    DefaultLevelSets,
    Classes,
    LevelSets,
}

impl Job {
    pub fn answer(self, threads: usize, folder: &Path) -> Result<()> {
        let problem = Problem::read(folder)?;
        let context = Context::new().threads(threads);
        let mut figures = Figures::default();
        let predictions = context.run(|| self.solve(&problem, &context, &mut figures))?;
        Answer { predictions, figures }.write(folder)
    }

    fn solve(
        self,
        Problem { train, x_test }: &Problem,
        context: &Context,
        figures: &mut Figures,
    ) -> vvrkhs_kernels::Result<Matrix> {
        let (x, n) = (&train.x, train.len() as f64);
        let mut ridge = |settings: MultiTaskRidge| {
            figures.timed("fit", || settings.fit_with(train.data(), context))?.predict(x_test)
        };
        let from_c = |c: f64| 1.0 / (2.0 * n * c);
        let plain_ridge = MultiTaskRidge::new().plain(true);
        match self {
            Self::Gram => {
                let kernel = gaussian(0.05)?;
                let gram = figures.timed("fit", || kernel.gram(x, x))?;
                Ok(gram.select_rows(&(0..gram.rows()).step_by(50).collect::<Vec<_>>()))
            }
            Self::KernelProduct => {
                let kernel = gaussian(0.05)?;
                let v = Matrix::from_fn(x_test.rows(), train.y.cols(), |i, j| train.y[(i, j)]);
                Ok(figures.timed("fit", || kernel.prepare(x_test).apply(x.view(), &v)))
            }
            Self::Ridge => ridge(plain_ridge.kernel(gaussian(0.1)?).lambda(0.1 / n)),
            Self::RidgePath => {
                let alphas = (0..20).map(|step| 10_f64.powf(-4.0 + 6.0 * f64::from(step) / 19.0));
                let lambdas: Vec<f64> = alphas.map(|alpha| alpha / n).collect();
                let independent = MultiTaskRidge::new().coupling(Coupling::MixedEffect(0.0));
                ridge(independent.intercept(false).kernel(gaussian(0.02)?).lambdas(lambdas))
            }
            Self::Nystrom | Self::LargeRidge => {
                let centres = if matches!(self, Self::Nystrom) { 2000 } else { CENTRES };
                ridge(MultiTaskRidge::new().kernel(gaussian(0.05)?).lambda(0.01 / n).rank(centres))
            }
            Self::TaskRidge => {
                let (tasks, x) = tasks_and_inputs(x);
                let data = Data::new(&x, &train.y).tasks(&tasks);
                let model =
                    figures.timed("fit", || MultiTaskRidge::new().fit_with(data, context))?;
                let (tasks, x) = tasks_and_inputs(x_test);
                model.predict_tasks(&x, &tasks).map(Matrix::from_column)
            }
            Self::Engine => {
                let settings = plain_quantiles(2.2, 1e-4)?.smoothing(0.05).tolerance(1e-4);
                let settings = settings.anchors(Anchors::midpoints(32, 0.0, 1.0)?);
                let model = figures.timed("fit", || settings.fit_with(train.data(), context))?;
                figures.set("objective", model.report().smoothed_objective);
                figures.set("evaluations", model.report().evaluations as f64);
                model.predict(x_test, &[0.5])
            }
            Self::Quantiles | Self::LargeQuantiles => {
                let one_stage = QuantileRegression::new().residual_stage(false);
                let settings = match self {
                    Self::Quantiles => one_stage.kernel(gaussian(0.1)?).lambda(from_c(10.0)),
                    _ => one_stage.kernel(gaussian(0.05)?).lambda(1e-5).rank(CENTRES),
                };
                let model = figures.timed("fit", || settings.fit_with(train.data(), context))?;
                model.predict(x_test, &[0.5])
            }
            Self::DefaultQuantiles => {
                let settings = QuantileRegression::new();
                let model = figures.timed("fit", || settings.fit_with(train.data(), context))?;
                figures.timed("predict", || model.predict(x_test, &score::levels(100)))
            }
            Self::DefaultRidge
            | Self::DefaultMedian
            | Self::DefaultClasses
            | Self::DefaultLevelSets => {
                let (estimator, question) = match self {
                    Self::DefaultRidge => {
                        (Estimator::from(MultiTaskRidge::new()), Question::Outputs)
                    }
                    Self::DefaultMedian => {
                        (QuantileRegression::new().into(), Question::Quantiles(&[0.5]))
                    }
                    Self::DefaultClasses => {
                        (CostClassification::new().into(), Question::Probability)
                    }
                    _ => (LevelSetEstimation::new().into(), Question::Level),
                };
                let model = figures.timed("fit", || estimator.fit(train.data(), context))?;
                let (answers, start) = (model.answer(question, x_test)?, Instant::now());
                (0..SINGLE_ROWS).try_for_each(|row| {
                    model.answer(question, &x_test.select_rows(&[row])).map(drop)
                })?;
                figures.set("row_seconds", start.elapsed().as_secs_f64() / SINGLE_ROWS as f64);
                figures.set(
                    "file_bytes",
                    ModelFile::new(model).to_bytes().map_or(f64::NAN, |bytes| bytes.len() as f64),
                );
                Ok(answers)
            }
            Self::Classes => {
                let settings = CostClassification::new().kernel(gaussian(0.2)?).lambda(from_c(2.0));
                let model = figures.timed("fit", || settings.fit_with(train.data(), context))?;
                model.decisions(x_test, &score::thetas())
            }
            Self::LevelSets => {
                let settings =
                    LevelSetEstimation::new().kernel(gaussian(0.2)?).cross_calibrate(true);
                let model = figures.timed("fit", || settings.fit_with(train.data(), context))?;
                model.outliers(x_test, &score::levels(100))
            }
        }
    }
}

/// exp(−γ‖x − z‖²), as the peers write it.
fn gaussian(gamma: f64) -> vvrkhs_kernels::Result<Kernel> {
    Kernel::gaussian((0.5 / gamma).sqrt())
}

fn context() -> Context<'static> {
    Context::new().threads(THREADS)
}

/// Parts the first column, which names each row's task, from the others.
pub fn tasks_and_inputs(x: &Matrix) -> (Vec<usize>, Matrix) {
    let tasks = x.iter_rows().map(|row| row[0] as usize).collect();
    (tasks, Matrix::from_fn(x.rows(), x.cols() - 1, |i, j| x[(i, j + 1)]))
}

pub fn default_ridge(rows: &Rows) -> Result<RidgeModel> {
    Ok(MultiTaskRidge::new().fit_with(rows.data(), &context())?)
}

pub fn default_quantiles(rows: &Rows) -> Result<QuantileModel> {
    Ok(QuantileRegression::new().fit_with(rows.data(), &context())?)
}

/// The textbook problem with Gaussian kernels, of length scale 0.2 on θ.
fn plain_quantiles(length_scale: f64, lambda: f64) -> vvrkhs_kernels::Result<QuantileRegression> {
    let plain = QuantileRegression::new().plain(true).theta_length_scale(0.2);
    Ok(plain.kernel(Kernel::gaussian(length_scale)?).lambda(lambda))
}

/// The model of Brault et al. The estimator cross-validates λ and the input scale; the θ scale is
/// chosen here, by the same score.
pub fn paper_quantiles(rows: &Rows) -> Result<QuantileModel> {
    let paper = QuantileRegression::new().plain(true).kernel(KernelFamily::Gaussian);
    let paper = paper.bias_lambda(1e-5).crossing_penalty(1.0).tolerance(1e-3);
    let [narrow, wide] = [0.25, 1.0]
        .map(|scale| paper.clone().theta_length_scale(scale).fit_with(rows.data(), &context()));
    let loss = |model: &QuantileModel| model.report().held_out.as_ref().map(|found| found.score);
    let (narrow, wide) = (narrow?, wide?);
    Ok(if loss(&narrow) < loss(&wide) { narrow } else { wide })
}

/// A model loose enough for its raw quantiles to cross.
pub fn raw_quantiles(rows: &Rows, crossing_penalty: f64) -> Result<QuantileModel> {
    let settings = plain_quantiles(0.25, 1e-5)?.bias_lambda(1e-4).anchors(48).tolerance(1e-3);
    Ok(settings.crossing_penalty(crossing_penalty).fit_with(rows.data(), &context())?)
}

pub fn default_classes(rows: &Rows) -> Result<CostModel> {
    Ok(CostClassification::new().fit_with(rows.data(), &context())?)
}

/// The textbook problem for every θ, or the ordinary weighted SVM for `only` one.
pub fn plain_classes(rows: &Rows, only: Option<f64>) -> Result<CostModel> {
    let joint = CostClassification::new().plain(true).kernel(Kernel::gaussian(0.6)?);
    let joint = joint.lambda(2e-4).bias_lambda(1e-4).theta_length_scale(0.8);
    let settings = match only {
        Some(theta) => joint.anchors([theta]),
        None => joint,
    };
    Ok(settings.fit_with(rows.data(), &context())?)
}

pub fn default_level_sets(x: &Matrix) -> Result<LevelSetModel> {
    Ok(LevelSetEstimation::new().fit_with(Data::unlabelled(x), &context())?)
}

pub fn uncalibrated_level_sets(x: &Matrix, length_scale: f64) -> Result<LevelSetModel> {
    let settings = LevelSetEstimation::new().kernel(Kernel::gaussian(length_scale)?);
    Ok(settings.cross_calibrate(false).fit_with(Data::unlabelled(x), &context())?)
}
