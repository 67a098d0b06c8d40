use vvrkhs_kernels::internal::random::Random;

/// A hash of what a generator gives over sizes that reach each of its methods.
fn digest(seed: u64) -> u64 {
    let mut random = Random::new(seed);
    let mut drawn: Vec<u64> = Vec::new();
    for length in [0, 1, 2, 3, 12, 13, 14, 200, 1000, 50_000, 70_000, 500_000] {
        drawn.extend(random.permutation(length).into_iter().map(|index| index as u64));
        for count in [0, 1, 11, 12, 20, 100, 162, 163, 200, 2000, 20_000] {
            drawn.extend(random.subset(length, count).into_iter().map(|index| index as u64));
        }
        drawn.push(random.uniform().to_bits());
    }
    for length in [3_000_000_000, 5_000_000_000] {
        for count in [150, 300] {
            drawn.extend(random.subset(length, count).into_iter().map(|index| index as u64));
        }
    }
    drawn.into_iter().fold(0, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3))
}

#[test]
fn the_streams_are_those_of_the_first_release() {
    assert_eq!(
        [0, 1, u64::MAX].map(digest),
        [10459397172137926279, 6001505354266829979, 13960669965604724644]
    );
}
