//! One-hot encoding and median imputation, for kernels that take nothing but numbers.

use vvrkhs_kernels::Matrix;

use super::{Encoding, Input};

/// Replaces each code with indicators, and each gap with what was typical in training.
pub(super) fn expand(inputs: &[Input], coded: &Matrix) -> Matrix {
    let mut expanded = Matrix::zeros(coded.rows(), inputs.iter().map(Input::width).sum());
    for row in 0..coded.rows() {
        let (mut unread, mut unwritten) = (coded.row(row), expanded.row_mut(row));
        for input in inputs {
            let (values, numbers);
            (values, unread) = unread.split_at(input.coded_width());
            (numbers, unwritten) = unwritten.split_at_mut(input.width());
            write(input, values, numbers);
        }
    }
    expanded
}

fn write(input: &Input, values: &[f64], numbers: &mut [f64]) {
    match &input.encoding {
        Encoding::Number { fill: Some(fill) } | Encoding::Date { fill } if values[0].is_nan() => {
            numbers[0] = *fill;
        }
        Encoding::Categories { shares, .. } => {
            let first = shares.len() - numbers.len();
            if values[0] < shares.len() as f64 {
                if let Some(indicator) = (values[0] as usize).checked_sub(first) {
                    numbers[indicator] = 1.0;
                }
                return;
            }
            // A gap or an unseen category is the average of the training rows.
            numbers.iter_mut().zip(&shares[first..]).for_each(|(x, (_, share))| *x = *share);
            if let Some(rows) = input.rows_per_novelty.filter(|_| !values[0].is_nan()) {
                set_apart(numbers, rows);
            }
        }
        _ => numbers.copy_from_slice(values),
    }
}

/// A flag that is on once in so many `rows` lies √rows of its deviations out. An unseen category goes as far, below 0 in
/// the rarest indicator, where no training row is.
fn set_apart(shares: &mut [f64], rows: f64) {
    if let Some(rarest) = shares.iter_mut().min_by(|a, b| a.total_cmp(b)) {
        *rarest = -(rows * *rarest * (1.0 - *rarest)).sqrt().max(1.0);
    }
}

impl Input {
    /// What the model takes for one of the input's [labels](Self::labels).
    pub(crate) fn encode_label(&self, code: usize) -> Vec<f64> {
        let mut numbers = vec![0.0; self.width()];
        match &self.encoding {
            Encoding::Text { shares, .. } => self.code_text(&shares[code].0, &mut numbers),
            _ if self.indicated().is_some() => write(self, &[code as f64], &mut numbers),
            _ => numbers[0] = code as f64,
        }
        numbers
    }
}
