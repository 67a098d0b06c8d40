//! Nearest neighbours, in a tree of boxes whose leaves are searched in vectorised tiles.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::Prepared;

const LEAF: usize = 128;

pub(super) struct Neighbours {
    /// The points' indices, leaf after leaf.
    order: Vec<usize>,
    distances: Prepared,
    /// The lowest and highest corner of each leaf's box, with one row a column and one column a leaf.
    corners: [Matrix; 2],
}

/// Orders `indices` so that each run of a leaf's length is compact.
fn split(points: &Matrix, indices: &mut [usize]) {
    if indices.len() <= LEAF || points.cols() == 0 {
        return;
    }
    let spread = |c: usize| {
        let values = || indices.iter().map(|&i| points[(i, c)]);
        let mean = values().sum::<f64>() / indices.len() as f64;
        values().map(|value| (value - mean).abs()).sum::<f64>()
    };
    let widest = (0..points.cols())
        .map(|c| (spread(c), c))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0, |(_, c)| c);
    let middle = indices.len().div_ceil(LEAF) / 2 * LEAF;
    indices.select_nth_unstable_by(middle, |&a, &b| {
        points[(a, widest)].total_cmp(&points[(b, widest)]).then(a.cmp(&b))
    });
    let (left, right) = indices.split_at_mut(middle);
    split(points, left);
    split(points, right);
}

impl Neighbours {
    pub(super) fn new(points: &Matrix) -> Self {
        let mut order: Vec<usize> = (0..points.rows()).collect();
        split(points, &mut order);
        let leaves: Vec<&[usize]> = order.chunks(LEAF).collect();
        let corner = |pick: fn(f64, f64) -> f64| {
            Matrix::from_fn(points.cols(), leaves.len(), |c, leaf| {
                leaves[leaf].iter().map(|&i| points[(i, c)]).fold(f64::NAN, pick)
            })
        };
        let corners = [corner(f64::min), corner(f64::max)];
        Self { distances: Prepared::squared_distances(&points.select_rows(&order)), corners, order }
    }

    /// The `count` points nearest to `query`, nearest first; of equally near ones, the earliest.
    pub(super) fn nearest(&self, query: &[f64], count: usize) -> Vec<usize> {
        let mut gaps = vec![0.0; self.corners[0].cols()];
        for (c, x) in query.iter().enumerate() {
            for ((gap, low), high) in
                gaps.iter_mut().zip(self.corners[0].row(c)).zip(self.corners[1].row(c))
            {
                *gap += (low - x).max(x - high).max(0.0).powi(2);
            }
        }
        // The bits of a non-negative number sort as it does.
        let mut leaves: Vec<(u64, usize)> = gaps.iter().map(|gap| gap.to_bits()).zip(0..).collect();
        leaves.sort_unstable();
        let (row, mut squares) = (Matrix::from_fn(1, query.len(), |_, c| query[c]), [0.0; LEAF]);
        let (mut found, mut reach) = (Vec::with_capacity(count + LEAF), u64::MAX);
        for (gap, leaf) in leaves {
            if gap > reach {
                break;
            }
            let range = leaf * LEAF..self.order.len().min((leaf + 1) * LEAF);
            self.distances.fill(&row, range.clone(), &mut squares[..range.len()]);
            let candidates = squares
                .iter()
                .map(|square| square.to_bits())
                .zip(self.order[range].iter().copied());
            found.extend(candidates.filter(|&(square, _)| square <= reach));
            if found.len() > count {
                reach = found.select_nth_unstable(count - 1).1.0;
                found.truncate(count);
            }
        }
        found.sort_unstable();
        found.into_iter().map(|(_, index)| index).collect()
    }
}

#[cfg(test)]
mod tests {
    use vvrkhs_kernels::internal::random::Random;

    use super::*;

    #[test]
    fn finds_what_sorting_every_distance_finds() {
        let mut random = Random::new(0);
        let points = Matrix::from_fn(1000, 3, |_, _| (4.0 * random.normal()).round());
        let tree = Neighbours::new(&points);
        for query in points.iter_rows().take(50) {
            let square = |i: usize| {
                query.iter().zip(points.row(i)).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
            };
            let mut all: Vec<usize> = (0..1000).collect();
            all.sort_by(|&a, &b| square(a).total_cmp(&square(b)));
            assert_eq!(tree.nearest(query, 20), all[..20]);
        }
    }
}
