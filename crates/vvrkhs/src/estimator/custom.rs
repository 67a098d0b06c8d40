//! An infinite task under a user's own loss, which the model does not keep.

use super::question::Question;
use super::scores::Score;
use super::traits::Fitted;
use crate::model::{Model, Task};
use crate::table::{Observations, Schema};
use crate::{Data, Matrix, MatrixView, Result, TaskModel};

impl Fitted for TaskModel {
    fn main_question(&self) -> Question<'static> {
        Question::Mean
    }

    fn covariances(&self, _: usize, _: &Matrix) -> Result<Option<Matrix>> {
        Ok(None)
    }

    fn answer(&self, question: Question<'_>, x: MatrixView<'_>) -> Result<Matrix> {
        let (points, weights) = (self.anchors().points(), self.anchors().weights());
        match question {
            Question::Raw(thetas) => self.predict(
                x,
                MatrixView::row_major(thetas, thetas.len() / points.cols(), points.cols())?,
            ),
            Question::Mean => {
                let mean = |h: &[f64]| h.iter().zip(weights).map(|(h, weight)| h * weight).sum();
                Ok(Matrix::from_column(self.predict(x, points)?.iter_rows().map(mean).collect()))
            }
            other => Err(other.is_not_for(Task::Custom)),
        }
    }

    fn score(&self, _: &Observations, _: &Schema, _: &[f64]) -> Result<Score> {
        Err(Task::Custom.lacks("loss in its file to be scored by"))
    }

    fn calibrate(&self, _: Data<'_>) -> Result<Model> {
        Err(Task::Custom.lacks("calibration"))
    }
}
