//! How evenly weighted points fill an interval.

use vvrkhs_kernels::{Anchors, Result};

use crate::check;

/// The exact star discrepancy D* of anchors on [`low`, `high`]: the largest gap between their
/// distribution function and the uniform one. For m anchors it is at least 1/2m, as for midpoints.
pub fn star_discrepancy(anchors: &Anchors, low: f64, high: f64) -> Result<f64> {
    let width = check::constant("the width of the interval", high - low)?;
    let points = anchors.points();
    check::size("the dimension of the anchors", points.cols(), 1, "that of θ")?;
    let rule = format!("θ runs from {low} to {high}");
    check::entries("anchors", points.view(), &rule, |theta| (low..=high).contains(&theta))?;

    let places = points.as_slice().iter().map(|theta| (theta - low) / width);
    let mut steps: Vec<_> = places.zip(anchors.weights()).collect();
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    // The gap is linear between anchors, so it peaks just before or just after one.
    let (mut below, mut gap) = (0.0, 0f64);
    for (place, weight) in steps {
        gap = gap.max(place - below).max(below + weight - place);
        below += weight;
    }
    Ok(gap)
}
