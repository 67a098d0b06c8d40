//! Our side of every comparison: all the settings that any experiment gives to vvrkhs.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use vvrkhs_kernels::{Context, Kernel, Matrix};
use vvrkhs_solvers::{Coupling, Data, MultiTaskRidge, RidgeModel};

use crate::THREADS;
use crate::data::Rows;
use crate::exchange::{Answer, Figures, Problem};

/// The centres of the large models and of the kernel product.
pub const CENTRES: usize = 1000;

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
