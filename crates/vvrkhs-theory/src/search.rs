//! The two searches behind the inverse questions.

/// The largest count searched: beyond it `f64` no longer tells neighbours apart.
const MAX_COUNT: u64 = 1 << 53;

/// The first count from 1 at which `holds` does, given that it then holds for good.
pub(crate) fn first_count(holds: impl Fn(u64) -> bool) -> Option<u64> {
    if !holds(MAX_COUNT) {
        return None;
    }
    let (mut failing, mut holding) = (0, MAX_COUNT);
    while holding - failing > 1 {
        let middle = failing + (holding - failing) / 2;
        if holds(middle) {
            holding = middle;
        } else {
            failing = middle;
        }
    }
    Some(holding)
}

/// `steps + 1` points from `low` to `high`, evenly spaced in the logarithm.
pub(crate) fn log_grid(low: f64, high: f64, steps: u32) -> impl Iterator<Item = f64> {
    let step = (high.ln() - low.ln()) / f64::from(steps);
    (0..=steps).map(move |i| low * (step * f64::from(i)).exp())
}

/// Where `cost` is least in `[low, high]`, by grids that close in on the best point.
///
/// Unlike a bracketing method this copes with a cost that is infinite on most of the range.
pub(crate) fn argmin_on_log_scale(mut low: f64, mut high: f64, cost: impl Fn(f64) -> f64) -> f64 {
    const STEPS: u32 = 16;
    let mut best = high;
    for _ in 0..7 {
        let costs = log_grid(low, high, STEPS).map(|point| (point, cost(point)));
        best = costs.reduce(|a, b| if a.1 < b.1 { a } else { b }).map_or(best, |(point, _)| point);
        let ratio = ((high.ln() - low.ln()) / f64::from(STEPS)).exp();
        (low, high) = (low.max(best / ratio), high.min(best * ratio));
    }
    best
}
