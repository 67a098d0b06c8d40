//! Blends in place of the rows that others are measured against.

use vvrkhs_kernels::Matrix;
use vvrkhs_kernels::internal::parallel;
use vvrkhs_solvers::internal::{Blender, Sample, bisect};

use crate::defaults::isolation::SEARCHED_ROWS;

/// What the crowd would be without each of its rows, whose isolation is then that of a new row.
pub(super) struct Without {
    /// For each row: the points that it is a partner in, each as it would be with the next nearest row in its place.
    others: Vec<Vec<(usize, Vec<f64>)>>,
}

/// The blends of these `points`, which are the coordinates of the `members`. Each moves towards one partner and away from
/// the other, since weighted means would shrink the sample's spread.
pub(super) fn blend(blender: &Blender<'_>, members: &Sample, points: &Matrix) -> (Matrix, Without) {
    let (count, numbers) = (points.rows(), blender.of_coordinates(points, &members.x));
    let parts = bisect(points, Vec::from_iter(0..count), count.div_ceil(SEARCHED_ROWS));
    let near =
        parallel::map(parts.len(), |k| numbers.neighbours((points, points), &parts[k], &parts[k]));
    let (mut blends, mut others) = (points.clone(), vec![Vec::new(); count]);
    for (&row, [a, b, next]) in parts.iter().flatten().zip(near.into_iter().flatten()) {
        if !blender.is_shared(members.x.row(row)) {
            let with = |a: usize, b: usize| {
                let (own, b) = (points.row(row), points.row(b));
                let mirrored = Vec::from_iter(own.iter().zip(b).map(|(own, b)| 2.0 * own - b));
                numbers.blend([own, points.row(a), &mirrored], row)
            };
            blends.row_mut(row).copy_from_slice(&with(a, b));
            others[a].push((row, with(next, b)));
            others[b].push((row, with(a, next)));
        }
    }
    (blends, Without { others })
}

impl Without {
    /// Corrects the `squares` of the distances from this member, at these `coordinates`, to the blends. Its own is then at 0,
    /// as it would be among the rows.
    pub(super) fn correct(&self, member: usize, coordinates: &[f64], squares: &mut [f64]) {
        for (point, other) in &self.others[member] {
            squares[*point] = coordinates.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum();
        }
        squares[member] = 0.0;
    }
}
