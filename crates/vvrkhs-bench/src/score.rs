//! The measures, shared by both sides of every comparison. A NaN always carries through.

use vvrkhs_kernels::Matrix;

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied());
    mean(values.iter().map(|value| (value - centre).powi(2))).sqrt()
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    mean(values.into_iter().map(f64::ln)).exp()
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
}

pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    let larger = |a: f64, b: f64| if a > b || a.is_nan() { a } else { b };
    values.into_iter().reduce(larger).unwrap_or(f64::NAN)
}

/// The mean of each position over several runs.
pub fn means<const N: usize>(runs: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|index| mean(runs.iter().map(|run| run[index])))
}

pub fn share(flags: impl IntoIterator<Item = bool>) -> f64 {
    mean(flags.into_iter().map(f64::from))
}

/// The points that cut (0, 1) into `parts` equal parts.
pub fn levels(parts: u32) -> Vec<f64> {
    (1..parts).map(|step| f64::from(step) / f64::from(parts)).collect()
}

/// The 19 cost asymmetries −0.9, −0.8, …, 0.9.
pub fn thetas() -> Vec<f64> {
    (-9..=9).map(|step| f64::from(step) / 10.0).collect()
}

pub fn mean_squared_error(y: &[f64], predicted: &[f64]) -> f64 {
    mean(y.iter().zip(predicted).map(|(y, predicted)| (y - predicted).powi(2)))
}

/// Half the squared error of each row's probabilities, summed over the classes.
pub fn brier(classes: &[usize], probabilities: &Matrix) -> f64 {
    let errors =
        probabilities.mapped(|row, class, p| (p - f64::from(classes[row] == class)).powi(2));
    mean(errors.iter_rows().map(|row| row.iter().sum::<f64>() / 2.0))
}

/// A mean that is not positive counts as a millionth of the targets' average.
pub fn poisson_deviance(y: &[f64], means: &[f64]) -> f64 {
    let least = 1e-6 * mean(y.iter().copied());
    let deviance = |(&y, &mean): (&f64, &f64)| {
        let mean = if mean < least { least } else { mean };
        2.0 * (y * (y.max(1e-300) / mean).ln() - y + mean)
    };
    mean(y.iter().zip(means).map(deviance))
}

pub fn largest_difference(a: &Matrix, b: &Matrix) -> f64 {
    assert_eq!((a.rows(), a.cols()), (b.rows(), b.cols()));
    largest(a.as_slice().iter().zip(b.as_slice()).map(|(a, b)| (a - b).abs()))
}

/// Over outputs, the mean of the RMSE divided by that of predicting the training mean.
pub fn relative_rmse(y_train: &Matrix, y: &Matrix, predicted: &Matrix) -> f64 {
    mean((0..y.cols()).map(|output| {
        let truth = y.column(output);
        let constant = vec![mean(y_train.column(output)); truth.len()];
        let error = mean_squared_error(&truth, &predicted.column(output));
        (error / mean_squared_error(&truth, &constant)).sqrt()
    }))
}

/// The mean of `loss(θ, y, prediction)` over rows and θ; column j is the prediction at θⱼ.
fn mean_loss(y: &[f64], at: &Matrix, thetas: &[f64], loss: fn(f64, f64, f64) -> f64) -> f64 {
    mean(y.iter().enumerate().flat_map(|(row, &y)| {
        thetas.iter().enumerate().map(move |(column, &theta)| loss(theta, y, at[(row, column)]))
    }))
}

pub fn pinball(y: &[f64], quantiles: &Matrix, levels: &[f64]) -> f64 {
    mean_loss(y, quantiles, levels, |level, y, q| (level - f64::from(y < q)) * (y - q))
}

/// A missed positive costs (1 + θ)/2 and a false alarm (1 − θ)/2. Labels are 0 and 1.
pub fn cost(y: &[f64], labels: &Matrix, thetas: &[f64]) -> f64 {
    mean_loss(y, labels, thetas, |theta, y, label| {
        (y - label).abs() * (1.0 + theta * (2.0 * y - 1.0)) / 2.0
    })
}

/// The mean over rows of how far each quantile exceeds the next, summed over levels.
pub fn crossing(quantiles: &Matrix) -> f64 {
    mean((0..quantiles.rows()).map(|row| {
        quantiles.row(row).windows(2).map(|pair| (pair[0] - pair[1]).max(0.0)).sum::<f64>()
    }))
}

pub fn coverage(y: &[f64], lower: &[f64], upper: &[f64]) -> f64 {
    share((0..y.len()).map(|row| lower[row] <= y[row] && y[row] <= upper[row]))
}

/// The share of rows flagged at each θ, from a matrix of 0 and 1.
pub fn flagged(outliers: &Matrix) -> Vec<f64> {
    (0..outliers.cols()).map(|column| mean(outliers.column(column))).collect()
}

pub fn largest_gap(shares: &[f64], thetas: &[f64]) -> f64 {
    largest(shares.iter().zip(thetas).map(|(share, theta)| (share - theta).abs()))
}

/// Spearman's correlation; tied values share their mean rank.
pub fn rank_correlation(a: &[f64], b: &[f64]) -> f64 {
    let centred_ranks = |values: &[f64]| -> Vec<f64> {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let rank = |value: &f64| {
            let below = sorted.partition_point(|other| other < value);
            let above = sorted.len() - sorted.partition_point(|other| other <= value);
            below as f64 - above as f64
        };
        values.iter().map(rank).collect()
    };
    let (a, b) = (centred_ranks(a), centred_ranks(b));
    mean(a.iter().zip(&b).map(|(a, b)| a * b)) / (deviation(&a) * deviation(&b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(actual: f64, expected: f64) {
        assert!((actual - expected).abs() < 1e-12, "{actual} is not {expected}");
    }

    #[test]
    fn losses_match_worked_values() {
        let quantiles = Matrix::new(2, 2, vec![0.0, 3.0, 5.0, 1.0]).unwrap();
        assert_close(pinball(&[1.0, 2.0], &quantiles, &[0.1, 0.8]), (0.1 + 0.4 + 2.7 + 0.8) / 4.0);
        assert_close(crossing(&quantiles), 2.0);
        assert_close(poisson_deviance(&[0.0, 2.0], &[1.0, 1.0]), 2.0 * 2.0_f64.ln());

        let labels = Matrix::new(2, 2, vec![0.0, 1.0, 0.0, 1.0]).unwrap();
        assert_close(cost(&[1.0, 0.0], &labels, &[-0.8, 0.4]), (0.1 + 0.3) / 4.0);
    }

    #[test]
    fn ties_share_their_rank() {
        assert_close(rank_correlation(&[1.0, 1.0, 7.0], &[2.0, 3.0, 90.0]), 0.75_f64.sqrt());
    }

    #[test]
    fn the_largest_does_not_hide_a_nan() {
        assert!(largest([1.0, f64::NAN, 2.0]).is_nan());
    }
}
