//! Numbers that a model may store in place of a single row's value, such as a knot or the end of a range.

use vvrkhs_kernels::internal::stats;

use crate::defaults::blends::{ROUNDING_REACH, SHARED_BY};

/// Rounds a variable's rare values to the coarsest binary fraction of its deviation that keeps their order. So it loses
/// digits for good, and does not depend on the variable's units.
pub struct Rounding {
    sorted: Vec<f64>,
    mean: f64,
    deviation: f64,
}

impl Rounding {
    /// With a value for each row.
    pub fn new(values: &[f64]) -> Self {
        let mut sorted = Vec::from_iter(values.iter().copied().filter(|value| value.is_finite()));
        sorted.sort_unstable_by(f64::total_cmp);
        let (mean, deviation) = match sorted.len() {
            0 => (0.0, 0.0),
            count => stats::moments(&sorted, &vec![1.0; count]),
        };
        Self { sorted, mean, deviation }
    }

    /// Of the values that are marked as the [first](super::Sample::firsts) of their rows.
    pub(crate) fn of_firsts(values: impl IntoIterator<Item = f64>, firsts: &[bool]) -> Self {
        let kept = values.into_iter().zip(firsts).filter(|(_, is_first)| **is_first);
        Self::new(&Vec::from_iter(kept.map(|(value, _)| value)))
    }

    /// A number in the middle half of this interval.
    pub fn between(&self, from: f64, to: f64) -> f64 {
        let (middle, reach) = (from.midpoint(to), (to - from).abs() / 4.0);
        let (score, width) = ((middle - self.mean) / self.deviation, reach / self.deviation);
        let step = (2.0 * width).log2().floor().exp2();
        let found = self.mean + self.deviation * step * (score / step).round();
        if (found - middle).abs() <= reach { found } else { middle }
    }

    /// One of the values, raised but not to the next, unless several rows share it.
    pub fn up(&self, value: f64) -> f64 {
        self.towards(value, true)
    }

    /// The same, away from the median.
    pub fn outward(&self, value: f64) -> f64 {
        self.towards(value, self.sorted.get(self.sorted.len() / 2).is_some_and(|&m| value >= m))
    }

    pub fn towards(&self, value: f64, is_up: bool) -> f64 {
        let first = self.sorted.partition_point(|&other| other < value);
        let end = self.sorted.partition_point(|&other| other <= value);
        if !(1..SHARED_BY).contains(&(end - first)) {
            return value;
        }
        let [below, above] = [first.wrapping_sub(1), end].map(|k| self.sorted.get(k));
        let (beside, sign) = if is_up { (above.or(below), 1.0) } else { (below.or(above), -1.0) };
        let gap = beside.map_or(0.0, |beside| (beside - value).abs());
        self.between(value, value + sign * gap.min(ROUNDING_REACH * self.deviation))
    }
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::internal::random::Random;

    use super::*;

    #[test]
    fn rare_values_move_outward_in_order_and_in_any_units() {
        let mut random = Random::new(0);
        let mut values = Vec::from_iter((0..50).map(|_| random.normal().exp()).chain([1.5; 3]));
        values.sort_by(f64::total_cmp);
        let rounded = |values: &[f64]| {
            let rounding = Rounding::new(values);
            Vec::from_iter(values.iter().map(|&value| rounding.outward(value)))
        };
        let found = rounded(&values);
        assert!(found.is_sorted() && found[0] < values[0] && found[52] > values[52]);
        assert!(
            values.iter().zip(&found).all(|(&value, &found)| (value == found) == (value == 1.5))
        );
        let converted = rounded(&Vec::from_iter(values.iter().map(|value| 32.0 + 1.8 * value)));
        assert!(found.iter().zip(converted).all(|(a, b)| (32.0 + 1.8 * a - b).abs() < 1e-9));
    }
}
