//! A kernel made ready for one set of centres, and the tiled products built on it.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::panel::{Panel, Reduction};
use super::{CustomKernel, Embedding, Formula, Kernel, LengthScale, Profile, Warp};
use crate::internal::{linalg, parallel};
use crate::operator::cells::CellTiles;
use crate::{Matrix, MatrixView};

/// A tile of this many rows and centres stays in the second-level cache.
const TILE_ROWS: usize = 64;
const TILE_CENTRES: usize = 768;

/// k(·, centres). Inputs must have passed [`Kernel::check_inputs`].
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct Prepared {
    centres: usize,
    node: Node,
}

#[derive(Debug, Clone)]
enum Node {
    Panel(Panel),
    Power { dots: Panel, degree: u32, gamma: f64, offset: f64 },
    Constant(f64),
    Sum(Vec<Node>),
    Product(Vec<Node>),
    Scaled(f64, Box<Node>),
    Mapped(InputMap, Box<Node>),
    Cells(CellTiles),
    Custom(Arc<dyn CustomKernel>, Matrix),
}

/// A change of the inputs, made alike to rows and centres.
#[derive(Debug, Clone)]
enum InputMap {
    Columns(Vec<usize>),
    Warps(Vec<Warp>),
    /// Wraps each column round a circle of this circumference.
    Circle(f64, LengthScale),
    Embedding(Arc<Embedding>),
}

impl InputMap {
    /// Moves the origin among the centres before scaling, which keeps far data accurate.
    fn scaling(centres: &Matrix, scale: &LengthScale) -> Self {
        let warp = |c: usize| {
            let step = centres.rows() / 9 + 1;
            let mut some: Vec<f64> = centres.iter_rows().step_by(step).map(|row| row[c]).collect();
            some.sort_unstable_by(f64::total_cmp);
            Warp::Affine {
                origin: some.get(some.len() / 2).copied().unwrap_or(0.0),
                scale: scale.of(c),
            }
        };
        Self::Warps((0..centres.cols()).map(warp).collect())
    }

    fn apply(&self, x: &Matrix) -> Matrix {
        match self {
            Self::Columns(columns) => linalg::select_columns(x, columns),
            Self::Warps(warps) => x.mapped(|_, c, value| warps[c].apply(value)),
            Self::Embedding(embedding) => embedding.apply(x),
            Self::Circle(period, scale) => Matrix::from_fn(x.rows(), 2 * x.cols(), |i, j| {
                let angle = TAU * (x[(i, j / 2)] % period) / period;
                period / (TAU * scale.of(j / 2))
                    * if j % 2 == 0 { angle.cos() } else { angle.sin() }
            }),
        }
    }

    fn then(self, centres: &Matrix, inner: impl FnOnce(&Matrix) -> Node) -> Node {
        let node = inner(&self.apply(centres));
        Node::Mapped(self, Box::new(node))
    }
}

impl Node {
    fn new(kernel: &Kernel, z: &Matrix) -> Self {
        let panel =
            |reduction, profile| move |z: &Matrix| Self::Panel(Panel::new(z, reduction, profile));
        let each = |kernels: &[Kernel]| kernels.iter().map(|kernel| Self::new(kernel, z)).collect();
        match kernel.formula() {
            Formula::Periodic { length_scale, period } => {
                InputMap::Circle(*period, length_scale.clone())
                    .then(z, panel(Reduction::Distance, Some(Profile::Gaussian)))
            }
            Formula::Linear => panel(Reduction::Dot, None)(z),
            &Formula::Polynomial { degree, gamma, offset } => {
                Self::Power { dots: Panel::new(z, Reduction::Dot, None), degree, gamma, offset }
            }
            Formula::Constant { value } => Self::Constant(*value),
            Formula::Brownian => panel(Reduction::Minimum, None)(z),
            // The sum is linear in the inputs' scale, so scaling them by 2γ leaves exp(−s/2).
            Formula::ChiSquared { gamma } => {
                InputMap::Warps(vec![Warp::Affine { origin: 0.0, scale: 0.5 / gamma }; z.cols()])
                    .then(z, panel(Reduction::ChiSquared, Some(Profile::Gaussian)))
            }
            Formula::Sum { terms } => Self::Sum(each(terms)),
            Formula::Product { factors } => Self::Product(each(factors)),
            Formula::Scaled { factor, kernel } => {
                Self::Scaled(*factor, Box::new(Self::new(kernel, z)))
            }
            Formula::Columns { columns, kernel } => {
                InputMap::Columns(columns.clone()).then(z, |z| Self::new(kernel, z))
            }
            Formula::Warped { warps, kernel } => {
                InputMap::Warps(warps.clone()).then(z, |z| Self::new(kernel, z))
            }
            Formula::Cells { kernel } => Self::Cells(CellTiles::new(kernel, z)),
            Formula::Custom(kernel) => Self::Custom(kernel.clone(), z.clone()),
            Formula::Radial { profile, length_scale } => InputMap::scaling(z, length_scale)
                .then(z, panel(Reduction::Distance, Some(*profile))),
            Formula::Fixed { kernel } => Self::new(kernel, z),
            Formula::Embedded { embedding, comparison } => InputMap::Embedding(embedding.clone())
                .then(z, |z| Self::Panel(Panel::embedded(z, embedding.nominals(), comparison))),
        }
    }

    fn fill(&self, x: &Matrix, centres: Range<usize>, out: &mut [f64]) {
        match self {
            Self::Panel(panel) => panel.fill(x, centres, out),
            Self::Power { dots, degree, gamma, offset } => {
                dots.fill(x, centres, out);
                out.iter_mut().for_each(|dot| *dot = (gamma * *dot + offset).powi(*degree as i32));
            }
            Self::Constant(value) => out.fill(*value),
            Self::Sum(terms) => Self::combine(terms, x, centres, out, |a, b| a + b),
            Self::Product(factors) => Self::combine(factors, x, centres, out, |a, b| a * b),
            Self::Scaled(factor, node) => {
                node.fill(x, centres, out);
                linalg::scale(out, *factor);
            }
            Self::Mapped(map, node) => node.fill(&map.apply(x), centres, out),
            Self::Cells(tiles) => tiles.fill(x, centres, out),
            Self::Custom(kernel, z) => kernel.fill(x, &z.view().copy_rows(centres), out),
        }
    }

    /// The values of `x` with some of the centres, or without `x` the upper triangle of those among them.
    fn with_chosen(&self, x: Option<&Matrix>, chosen: &[usize]) -> Matrix {
        let zeros = || Matrix::zeros(x.map_or(chosen.len(), Matrix::rows), chosen.len());
        let joined = |parts: &[Self], join: fn(&mut [f64], &[f64])| {
            let mut values = parts[0].with_chosen(x, chosen);
            for part in &parts[1..] {
                join(values.as_mut_slice(), part.with_chosen(x, chosen).as_slice());
            }
            values
        };
        match self {
            Self::Panel(panel) => panel.with_chosen(x, chosen),
            Self::Power { dots, degree, gamma, offset } => dots
                .with_chosen(x, chosen)
                .mapped(|_, _, dot| (gamma * dot + offset).powi(*degree as i32)),
            Self::Constant(value) => zeros().mapped(|_, _, _| *value),
            Self::Sum(terms) => joined(terms, |a, b| linalg::add_scaled(a, 1.0, b)),
            Self::Product(factors) => {
                joined(factors, |a, b| a.iter_mut().zip(b).for_each(|(a, b)| *a *= b))
            }
            Self::Scaled(factor, node) => {
                let mut values = node.with_chosen(x, chosen);
                linalg::scale(values.as_mut_slice(), *factor);
                values
            }
            Self::Mapped(map, node) => node.with_chosen(x.map(|x| map.apply(x)).as_ref(), chosen),
            Self::Cells(tiles) => tiles.with_chosen(x, chosen),
            Self::Custom(kernel, z) => {
                let (z, mut values) = (z.select_rows(chosen), zeros());
                kernel.fill(x.unwrap_or(&z), &z, values.as_mut_slice());
                values
            }
        }
    }

    fn combine(
        parts: &[Self],
        x: &Matrix,
        centres: Range<usize>,
        out: &mut [f64],
        join: impl Fn(f64, f64) -> f64,
    ) {
        parts[0].fill(x, centres.clone(), out);
        // A few rows at a time, so that the second buffer is small and stays in cache.
        let width = centres.len().max(1);
        let mut buffer = vec![0.0; 4 * width];
        for (rows, out) in parallel::blocks(x.rows(), 4).zip(out.chunks_mut(4 * width)) {
            let (x, buffer) = (x.view().copy_rows(rows), &mut buffer[..out.len()]);
            for part in &parts[1..] {
                part.fill(&x, centres.clone(), buffer);
                out.iter_mut().zip(&*buffer).for_each(|(a, b)| *a = join(*a, *b));
            }
        }
    }
}

impl Kernel {
    #[doc(hidden)]
    pub fn prepare(&self, centres: &Matrix) -> Prepared {
        Prepared { centres: centres.rows(), node: Node::new(self, centres) }
    }
}

#[doc(hidden)]
impl Prepared {
    /// Squared Euclidean distances to `centres`, in place of kernel values.
    pub fn squared_distances(centres: &Matrix) -> Self {
        Self {
            centres: centres.rows(),
            node: Node::Panel(Panel::new(centres, Reduction::Distance, None)),
        }
    }

    pub fn centres(&self) -> usize {
        self.centres
    }

    /// Writes k(x, centres) row after row, on this thread. The range starts at a multiple of 16.
    pub fn fill(&self, x: &Matrix, centres: Range<usize>, out: &mut [f64]) {
        self.node.fill(x, centres, out);
    }

    /// As [`fill`](Self::fill), into a matrix that is reused.
    pub fn tile(&self, x: &Matrix, centres: Range<usize>, tile: &mut Matrix) {
        tile.reshape(x.rows(), centres.len());
        self.fill(x, centres, tile.as_mut_slice());
    }

    /// The Gram matrix of a few of the centres, whose inputs need not be mapped again. Only its upper triangle counts.
    pub fn among(&self, chosen: &[usize]) -> Matrix {
        self.node.with_chosen(None, chosen)
    }

    /// The values of a row with a few of the centres.
    pub fn row_with(&self, row: &[f64], chosen: &[usize]) -> Vec<f64> {
        let x = Matrix::from_fn(1, row.len(), |_, c| row[c]);
        self.node.with_chosen(Some(&x), chosen).into_vec()
    }

    pub fn gram(&self, x: MatrixView<'_>) -> Matrix {
        let mut gram = Matrix::zeros(x.rows(), self.centres);
        self.gram_into(x, &mut gram);
        gram
    }

    /// As [`gram`](Self::gram), into a matrix that is reused.
    pub fn gram_into(&self, x: MatrixView<'_>, gram: &mut Matrix) {
        gram.reshape(x.rows(), self.centres);
        let rows = TILE_ROWS.max(32_768 / self.centres.max(1));
        parallel::for_rows(gram.as_mut_slice(), self.centres, rows, |(): &mut (), rows, out| {
            self.fill(&x.copy_rows(rows), 0..self.centres, out);
        });
    }

    /// k(x, centres) · coefficients, without storing the kernel matrix.
    pub fn apply(&self, x: MatrixView<'_>, coefficients: &Matrix) -> Matrix {
        let width = coefficients.cols();
        let mut result = Matrix::zeros(x.rows(), width);
        parallel::for_rows(
            result.as_mut_slice(),
            width,
            TILE_ROWS,
            |tile: &mut Matrix, rows, out| {
                let x = x.copy_rows(rows);
                for centres in parallel::blocks(self.centres, TILE_CENTRES) {
                    let part = coefficients.mat().subrows(centres.start, centres.len());
                    self.tile(&x, centres, tile);
                    linalg::add_product(
                        linalg::rows_mut(out, x.rows(), width),
                        1.0,
                        tile.mat(),
                        part,
                    );
                }
            },
        );
        result
    }

    /// As [`apply`](Self::apply) at the centres themselves, which symmetry makes twice as fast.
    pub fn apply_symmetric(&self, centres: &Matrix, coefficients: &Matrix) -> Matrix {
        self.symmetric(centres, 0.0).apply(coefficients)
    }

    /// The same for many products in turn, between which up to `room` kernel values are kept.
    pub fn symmetric<'a>(&'a self, centres: &'a Matrix, mut room: f64) -> Symmetric<'a> {
        let fits = |rows: &Range<usize>| {
            room -= (rows.len() * (self.centres - rows.start)) as f64;
            room >= 0.0
        };
        let kept = parallel::blocks(self.centres, TILE_ROWS).take_while(fits);
        Symmetric { prepared: self, centres, kept: kept.map(|_| OnceLock::new()).collect() }
    }
}

/// The Gram matrix of the centres, as the tiles of its upper triangle. Reading a tile back is several times quicker than
/// computing it, and gives the same bits.
#[derive(Debug)]
#[doc(hidden)]
pub struct Symmetric<'a> {
    prepared: &'a Prepared,
    centres: &'a Matrix,
    /// The tiles of the first blocks of rows, from the first product on.
    kept: Vec<OnceLock<Vec<Matrix>>>,
}

impl Symmetric<'_> {
    pub fn apply(&self, coefficients: &Matrix) -> Matrix {
        let size = self.prepared.centres;
        let zeros = || Matrix::zeros(size, coefficients.cols());
        let part = |range: &Range<usize>| coefficients.mat().subrows(range.start, range.len());
        let step = |(sum, scratch): &mut (Matrix, Matrix), rows: Range<usize>| {
            let x = self.centres.view().copy_rows(rows.clone());
            let beyond = parallel::blocks(size - rows.end, TILE_CENTRES)
                .map(|block| rows.end + block.start..rows.end + block.end);
            let spans = [rows.clone()].into_iter().chain(beyond);
            let own_tile = |columns: Range<usize>| {
                let mut tile = Matrix::zeros(rows.len(), columns.len());
                self.prepared.fill(&x, columns, tile.as_mut_slice());
                tile
            };
            let slot = self.kept.get(rows.start / TILE_ROWS);
            let kept = slot.map(|slot| slot.get_or_init(|| spans.clone().map(own_tile).collect()));
            for (index, columns) in spans.enumerate() {
                let tile = match kept {
                    Some(tiles) => &tiles[index],
                    None => {
                        self.prepared.tile(&x, columns.clone(), scratch);
                        &*scratch
                    }
                };
                let out = sum.mat_mut().subrows_mut(rows.start, rows.len());
                linalg::add_product(out, 1.0, tile.mat(), part(&columns));
                if columns != rows {
                    let out = sum.mat_mut().subrows_mut(columns.start, columns.len());
                    linalg::add_product(out, 1.0, tile.t(), part(&rows));
                }
            }
            Ok(())
        };
        let mut total = zeros();
        let sums = parallel::fold(size, TILE_ROWS, || (zeros(), Matrix::default()), step);
        for (sum, _) in sums.into_iter().flatten() {
            linalg::add_scaled(total.as_mut_slice(), 1.0, sum.as_slice());
        }
        total
    }
}
