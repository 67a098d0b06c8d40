//! The censored normal likelihood (Tobin, 1958).

use vvrkhs_kernels::internal::stats::{self, normal_cdf, normal_density};

use crate::defaults::survival::LEAST_INFORMATION;
use crate::shape::density::Location;
use crate::shape::fit::Observation;

/// The evidence on a standard normal variable's mean, given that the variable lies in an interval.
struct Evidence {
    log_probability: f64,
    slope: f64,
    information: f64,
}

impl Evidence {
    fn of_interval([from, to]: [f64; 2]) -> Self {
        // Farther out, the probability has no digits. A point gets a little width.
        let from = from.min(6.0);
        let to = to.max(-6.0).max(from + 1e-3);
        let probability = if from > 0.0 {
            normal_cdf(-from) - normal_cdf(-to)
        } else {
            normal_cdf(to) - normal_cdf(from)
        };
        let [low, high] = [from, to].map(|z| z.clamp(-30.0, 30.0));
        let slope = (normal_density(low) - normal_density(high)) / probability;
        let information =
            slope * slope + (high * normal_density(high) - low * normal_density(low)) / probability;
        Self { log_probability: probability.ln(), slope, information }
    }

    fn new(
        Observation { within, entry }: Observation,
        Location { centre, spread }: Location,
    ) -> Self {
        let [seen, given] = [within, [entry, f64::INFINITY]]
            .map(|ends| Self::of_interval(ends.map(|end| (end - centre) / spread)));
        Self {
            log_probability: seen.log_probability - given.log_probability,
            slope: seen.slope - given.slope,
            information: seen.information - given.information,
        }
    }
}

pub(super) fn log_likelihood(observation: Observation, location: Location) -> f64 {
    Evidence::new(observation, location).log_probability
}

/// A step of Fisher's scoring from the standard normal distribution that all rows have together: the values whose regression
/// on the inputs is the rows' centres. A censored row's is the mean of what may lie ahead (Buckley and James, 1979).
///
/// A row's own information depends on its outcome. As its weight, it would make a process take the noise for signal.
pub(super) fn working_responses(observations: &[Observation], counts: &[f64]) -> Vec<f64> {
    let evidence = |&seen: &Observation| Evidence::new(seen, Location { centre: 0.0, spread: 1.0 });
    let (slopes, informations): (Vec<f64>, Vec<f64>) =
        observations.iter().map(evidence).map(|found| (found.slope, found.information)).unzip();
    let information = stats::mean(&informations, counts).max(LEAST_INFORMATION);
    slopes.iter().map(|slope| slope / information).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slope_and_information_are_finite_differences_of_the_likelihood() {
        let open = f64::INFINITY;
        for (within, entry) in
            [([1.0, open], -open), ([-open, -0.5], -open), ([0.9, 1.0], 0.2), ([-0.5, 2.0], -1.0)]
        {
            let at = |centre| {
                Evidence::new(Observation { within, entry }, Location { centre, spread: 1.0 })
            };
            let [below, here, above] = [0.299, 0.3, 0.301].map(|centre| at(centre).log_probability);
            assert!((at(0.3).slope - (above - below) / 2e-3).abs() < 1e-4, "{within:?}");
            assert!(
                (at(0.3).information + (above - 2.0 * here + below) / 1e-6).abs() < 1e-2,
                "{within:?}"
            );
        }
    }
}
