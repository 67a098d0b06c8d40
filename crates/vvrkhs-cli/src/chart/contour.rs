//! Contours by marching squares.

use std::collections::BTreeMap;

use super::Point;

/// A node of the grid, by its place along x and y. A border of nodes below every level closes each ring.
type Node = (isize, isize);

/// Values on a rectangular grid.
#[derive(Clone, Debug)]
pub struct Surface {
    x: Vec<f64>,
    y: Vec<f64>,
    values: Vec<f64>,
}

impl Surface {
    /// The value at `(x[i], y[j])` is `values[i * y.len() + j]`.
    pub fn new(x: Vec<f64>, y: Vec<f64>, values: Vec<f64>) -> Self {
        assert_eq!(values.len(), x.len() * y.len(), "one value for each node");
        Self { x, y, values }
    }

    /// The rings that bound the region where the surface exceeds `level`.
    pub fn above(&self, level: f64) -> Vec<Vec<Point>> {
        let inside = |node| self.at(node).is_some_and(|(_, value)| value > level);
        // A crossed edge is named by its inner and outer node, and leads to the next crossed edge of its ring.
        let mut next = BTreeMap::new();
        for i in -1..self.x.len() as isize {
            for j in -1..self.y.len() as isize {
                let corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
                let side = |k: usize| (corners[k % 4], corners[(k + 1) % 4]);
                for k in (0..4).filter(|&k| inside(side(k).0) && !inside(side(k).1)) {
                    if let Some((outer, inner)) =
                        (k + 1..k + 4).map(side).find(|side| inside(side.1))
                    {
                        next.insert(side(k), (inner, outer));
                    }
                }
            }
        }
        let mut rings = Vec::new();
        while let Some(mut edge) = next.keys().next().copied() {
            let mut ring = Vec::new();
            while let Some(following) = next.remove(&edge) {
                ring.extend(self.crossing(edge, level));
                edge = following;
            }
            rings.push(ring);
        }
        rings
    }

    fn at(&self, (i, j): Node) -> Option<(Point, f64)> {
        let (i, j) = (usize::try_from(i).ok()?, usize::try_from(j).ok()?);
        Some(((*self.x.get(i)?, *self.y.get(j)?), self.values[i * self.y.len() + j]))
    }

    fn crossing(&self, (inner, outer): (Node, Node), level: f64) -> Option<Point> {
        let (from, high) = self.at(inner)?;
        let Some((to, low)) = self.at(outer) else { return Some(from) };
        let share = (high - level) / (high - low);
        Some((from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ridge_around_a_circle_has_an_inner_and_an_outer_ring() {
        let grid: Vec<f64> = (-40..=40).map(|k| f64::from(k) / 20.0).collect();
        let values =
            grid.iter().flat_map(|x| grid.iter().map(|y| -(x.hypot(*y) - 1.0).abs())).collect();
        let rings = Surface::new(grid.clone(), grid, values).above(-0.33);
        assert_eq!(rings.len(), 2);
        for (ring, radius) in rings.iter().zip([1.33, 0.67]) {
            assert!(ring.iter().all(|(x, y)| (x.hypot(*y) - radius).abs() < 2e-3));
            assert!(
                ring.windows(2)
                    .all(|pair| (pair[0].0 - pair[1].0).hypot(pair[0].1 - pair[1].1) < 0.08)
            );
        }
    }
}
