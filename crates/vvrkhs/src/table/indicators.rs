//! One-hot encoding and median imputation, for kernels that take nothing but numbers.

use vvrkhs_kernels::Matrix;

use super::{Encoding, Input};

/// Replaces each code with indicators, and each gap with what was typical in training.
pub(super) fn expand(inputs: &[Input], coded: &Matrix) -> Matrix {
    let mut expanded = Matrix::zeros(coded.rows(), inputs.iter().map(Input::width).sum());
    for row in 0..coded.rows() {
        let mut rest = expanded.row_mut(row);
        for (input, &value) in inputs.iter().zip(coded.row(row)) {
            let (numbers, later) = rest.split_at_mut(input.width());
            write(&input.encoding, value, numbers);
            rest = later;
        }
    }
    expanded
}

fn write(encoding: &Encoding, value: f64, numbers: &mut [f64]) {
    match encoding {
        Encoding::Number { fill: Some(fill) } | Encoding::Date { fill } if value.is_nan() => {
            numbers[0] = *fill;
        }
        Encoding::Number { .. } | Encoding::Date { .. } => numbers[0] = value,
        Encoding::Categories { shares } => {
            let first = shares.len() - numbers.len();
            if value < shares.len() as f64 {
                if let Some(indicator) = (value as usize).checked_sub(first) {
                    numbers[indicator] = 1.0;
                }
            } else {
                // A gap or an unseen category is the average of the training rows.
                numbers.iter_mut().zip(&shares[first..]).for_each(|(x, (_, share))| *x = *share);
            }
        }
    }
}
