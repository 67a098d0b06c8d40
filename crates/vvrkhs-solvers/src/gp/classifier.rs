//! The one classifier: a process under the likelihood of two or of several classes, and its calibration.

use std::sync::Arc;

use vvrkhs_kernels::internal::{check, stats};
use vvrkhs_kernels::{Context, Matrix, MatrixView, Result};

use super::calibrate::{Calibration, Outcome, Spreads};
use super::estimates::Prediction;
use super::fit::Fitter;
use super::likelihood::Response;
use super::process::Process;
use super::regressor::{Classifier, Classify, Regressor};
use super::settings::ProcessSettings;
use super::withheld::Judge;
use crate::rows::TrainingSet;
use crate::select::Holdout;

#[derive(Debug)]
pub(crate) struct ProcessClassifier {
    pub(crate) process: Process,
    pub(crate) calibration: Calibration,
}

pub struct ClassifierFit {
    pub classifier: Classifier,
    /// The probabilities of each row of the sample without that row. A held-out one's kernel never saw it either.
    pub held_out: Matrix,
}

impl ProcessSettings {
    pub fn fit_classifier(
        &self,
        rows: &TrainingSet<'_>,
        holdout: &Holdout,
        context: &Context<'_>,
    ) -> Result<ClassifierFit> {
        self.with_or_without_group_effects(rows, holdout, context, |fitter| {
            let fit = fitter.classifier(rows, context)?;
            let miss = |(found, y): (&[f64], &[f64])| (1.0 - found[y[0].max(0.0) as usize]).powi(2);
            Ok((fit.held_out.iter_rows().zip(rows.sample.y.iter_rows()).map(miss).collect(), fit))
        })
    }
}

impl Fitter<'_> {
    fn classifier(&self, rows: &TrainingSet<'_>, context: &Context<'_>) -> Result<ClassifierFit> {
        let mut solved = self.solve(self.learn()?)?;
        let mut process = solved.process(Spreads::IDENTITY);
        let logs = |prediction: &Prediction| process.log_probabilities(prediction);
        let trials = self.trials(&solved, |rows_asked, prediction| {
            let class = |row: usize| rows.sample.y[(row, 0)].max(0.0) as usize;
            let outcome =
                |(logs, &row): (&[f64], _)| Outcome { logs: logs.into(), class: class(row) };
            logs(prediction).iter_rows().zip(rows_asked).map(outcome).collect()
        });
        let calibration = Calibration::learn(&trials, process.outputs().max(2))?;
        let held_out = calibration.apply(&logs(&solved.held_out))?;
        let brier = Judge {
            answers: &|process, x| process.probabilities(x.view(), &calibration),
            targets: held_out
                .mapped(|i, k, _| f64::from(rows.sample.y[(i, 0)].max(0.0) == k as f64)),
            held_out: held_out.clone(),
            expected_error: |chances| chances.iter().map(|chance| chance * (1.0 - chance)).sum(),
        };
        process.withhold(rows, &brier, context)?;
        Ok(ClassifierFit {
            classifier: Classifier(Arc::new(ProcessClassifier { process, calibration })),
            held_out,
        })
    }
}

impl Process {
    fn probabilities(&self, x: MatrixView<'_>, calibration: &Calibration) -> Result<Matrix> {
        let prediction = self.predict(x, self.response == Response::Probit)?;
        calibration.apply(&self.log_probabilities(&prediction))
    }

    fn log_probabilities(&self, Prediction { function, noises }: &Prediction) -> Matrix {
        let (likelihood, inverse) = (self.response.likelihood(), self.target().inverse());
        let (means, mut logs) = (
            function.means.mapped(|_, _, mean| inverse(mean)),
            Matrix::zeros(noises.len(), self.outputs().max(2)),
        );
        for (i, noise) in noises.iter().enumerate() {
            logs.row_mut(i).copy_from_slice(
                &likelihood.log_probabilities(means.row(i), noise + function.variances[i]),
            );
        }
        logs
    }
}

impl Classify for ProcessClassifier {
    fn process(&self) -> &dyn Regressor {
        &self.process
    }

    fn classes(&self) -> usize {
        self.calibration.offsets.len()
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<Matrix> {
        self.process.gaps.average(x, |x| self.process.probabilities(x, &self.calibration))
    }

    fn covariances(&self, x: &Matrix) -> Result<Option<Matrix>> {
        if self.process.response != Response::Probit {
            return self.process.target_covariances(x);
        }
        let found = self.process.at(x.view())?;
        let slope =
            |i: usize| stats::normal_density(found.means[i] / found.spreads[i]) / found.spreads[i];
        let slopes = Vec::from_iter((0..x.rows()).map(slope));
        Ok(Some(
            self.process
                .covariances(x)?
                .mapped(|a, b, covariance| covariance * slopes[a] * slopes[b]),
        ))
    }
}

impl ProcessClassifier {
    pub(crate) fn validate(&self) -> Result<()> {
        let classes = match self.process.response {
            Response::Probit => 2,
            Response::Indicators(classes) => classes,
            Response::Gaussian | Response::Contaminated | Response::Poisson => 0,
        };
        self.calibration.validate(check::count("the number of classes", classes, 2, usize::MAX)?)
    }
}
