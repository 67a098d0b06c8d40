//! How quickly a growing score makes a class certain.
//!
//! A probit's tails are too light for real labels, some of which are wrong whatever the inputs. So the score is seen
//! through an asinh, which is straight in the middle and logarithmic beyond a scale that held-out labels choose.

use vvrkhs_kernels::internal::{Warp, stats};
use vvrkhs_kernels::{Kernel, Result};
use vvrkhs_solvers::internal::{Evaluation, minimise};

use crate::defaults::classes::{LINK_DEVIATIONS, LINK_SCALE};

/// The linear kernel of the warped score. Each row is so many observations.
pub(super) fn kernel(scores: &[f64], labels: &[f64], counts: &[f64]) -> Result<Kernel> {
    let total: f64 = counts.iter().sum();
    // The logarithms of the slope and of the scale, and the intercept.
    let objective = |point: &[f64]| {
        let scale = LINK_SCALE * point[1].exp();
        let (slope, mut value, mut gradient) = (point[0].exp() * unit(scale), 0.0, vec![0.0; 3]);
        for ((&score, &label), count) in scores.iter().zip(labels).zip(counts) {
            let (sign, bent) = (if label > 0.0 { 1.0 } else { -1.0 }, (score / scale).asinh());
            let margin = (sign * (slope * bent + point[2])).max(-30.0);
            let chance = stats::normal_cdf(margin);
            let pull = -sign * count * stats::normal_density(margin) / chance;
            value -= count * chance.ln();
            gradient[0] += pull * slope * bent;
            gradient[1] +=
                pull * slope * (bent * (scale / unit(scale)).powi(2) - score / score.hypot(scale));
            gradient[2] += pull;
        }
        for ((slope, at), deviation) in gradient.iter_mut().zip(point).zip(LINK_DEVIATIONS) {
            value += 0.5 * (at / deviation).powi(2);
            *slope = (*slope + at / deviation.powi(2)) / total;
        }
        let done = gradient.iter().all(|slope| slope.abs() < 1e-7);
        Ok(Evaluation { value: value / total, gradient, done, detail: () })
    };
    let scale = LINK_SCALE * minimise(vec![0.0; 3], 60, objective)?.point[1].exp();
    Kernel::linear().warped(vec![Warp::Asinh { origin: 0.0, scale }])?.scaled(unit(scale).powi(2))
}

/// The factor that gives the warp a slope of 1 at a score of 1.
fn unit(scale: f64) -> f64 {
    scale.hypot(1.0)
}
