//! Strategies for proptest, under the feature `proptest-1`.

use proptest::prelude::{Strategy, any};

use super::Generator;

/// Settings for problems of 1 to `max_tasks` tasks (at least 1), with any r in (½, 1], ν from 0.1
/// to 10, and noise from none to 1.
///
/// A failure shrinks toward one task and one eigenfunction, and prints settings that reproduce it.
pub fn problems(max_tasks: usize) -> impl Strategy<Value = Generator> {
    let sizes = (1..=max_tasks.max(1), 1..=24usize, any::<u64>());
    let constants = (0.501..=1.0, -1.0..=1.0, 0.0..=1.0);
    (sizes, constants).prop_map(|((tasks, frequencies, seed), (smoothness, decades, noise))| {
        Generator::new()
            .tasks(tasks)
            .highest_frequency(frequencies)
            .seed(seed)
            .smoothness(smoothness)
            .source_norm(10f64.powf(decades))
            .noise(noise)
    })
}

/// The same with a truth that is rougher than the kernel: r from 0.01 to ½, and up to 256 eigenfunctions.
///
/// Only the [sharper bound](super::Problem::sharp_rate) applies to them.
pub fn rough_problems(max_tasks: usize) -> impl Strategy<Value = Generator> {
    (problems(max_tasks), 0.01..=0.5, 1..=256usize).prop_map(
        |(generator, smoothness, frequencies)| {
            generator.smoothness(smoothness).highest_frequency(frequencies)
        },
    )
}

/// Values of λ from 10⁻⁴ to 10, uniform in the logarithm.
pub fn lambdas() -> impl Strategy<Value = f64> {
    (-4.0..=1.0).prop_map(|decades| 10f64.powf(decades))
}
