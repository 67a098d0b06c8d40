//! One blend for each distinct row of a process.

use vvrkhs_kernels::internal::{linalg, parallel};
use vvrkhs_kernels::{Matrix, Result};

use crate::blends::Blender;
use crate::gp::process::Process;
use crate::rows::compare;

pub(super) struct Points<'a> {
    blender: &'a Blender<'a>,
    /// Each row's point, and each point's first row.
    pub(super) of_rows: Vec<usize>,
    pub(super) firsts: Vec<usize>,
    /// For each point, the rows that it is blended with, the nearest first.
    pub(super) partners: Vec<[usize; 2]>,
    pub(super) blends: Matrix,
}

impl<'a> Points<'a> {
    /// The members share the points, so partners are near in the metrics of all.
    pub(super) fn new(process: &Process, blender: &'a Blender<'a>) -> Result<Self> {
        let (x, first) = (&process.points, &process.members[0].posterior);
        let mut order = Vec::from_iter(0..x.rows());
        order.sort_by(|&a, &b| compare(x.row(a), x.row(b)));
        let (mut of_rows, mut firsts) = (vec![0; x.rows()], Vec::new());
        for run in order.chunk_by(|&a, &b| compare(x.row(a), x.row(b)).is_eq()) {
            run.iter().for_each(|&row| of_rows[row] = firsts.len());
            firsts.push(run[0]);
        }

        let of_cell = |k: usize| {
            let (cell, inducing) = (&first.cells[k], &first.inducing[..]);
            let x = x.select_rows(&[inducing, &cell.rows].concat());
            let each =
                process.members.iter().map(|member| member.posterior.partition.metric.apply(&x));
            let coordinates =
                each.reduce(|a, b| linalg::beside(&a, &b)).expect("there is a member");
            let all = Vec::from_iter(0..x.rows());
            let own = &all[all.len() - cell.own().len()..];
            let row = |k: usize| *inducing.get(k).unwrap_or_else(|| &cell.rows[k - inducing.len()]);
            let near = blender.neighbours((&x, &coordinates), own, &all);
            Vec::from_iter(near.into_iter().map(|[a, b, _]| [row(a), row(b)]))
        };
        let mut partners = vec![[0; 2]; firsts.len()];
        for (cell, near) in first.cells.iter().zip(parallel::map(first.cells.len(), of_cell)) {
            cell.own().iter().zip(near).for_each(|(&row, near)| partners[of_rows[row]] = near);
        }

        let blend = |point: usize| {
            let [a, b] = partners[point];
            blender.blend([firsts[point], a, b].map(|row| x.row(row)), point)
        };
        let blends =
            Matrix::new(firsts.len(), x.cols(), parallel::map(firsts.len(), blend).concat())?;
        Ok(Self { blender, of_rows, firsts, partners, blends })
    }

    /// The points of these rows, each once and in the order of its last row.
    pub(super) fn of(&self, rows: &[usize]) -> Vec<usize> {
        let mut places = Vec::from_iter(rows.iter().map(|&row| self.of_rows[row]).zip(0_usize..));
        places.sort_unstable_by(|a, b| b.cmp(a));
        places.dedup_by_key(|place| place.0);
        places.sort_unstable_by_key(|place| place.1);
        places.into_iter().map(|(point, _)| point).collect()
    }

    /// The variance of the noise of each point's rows together.
    pub(super) fn pooled(&self, noises: &[f64]) -> Vec<f64> {
        let mut precisions = vec![0.0; self.firsts.len()];
        self.of_rows
            .iter()
            .zip(noises)
            .for_each(|(&point, noise)| precisions[point] += noise.recip());
        precisions.into_iter().map(f64::recip).collect()
    }

    /// Those variances, blended as the rows of `x` are. A row's own would tell how surprising its target was.
    pub(super) fn blended(&self, x: &Matrix, pooled: &[f64]) -> Vec<f64> {
        let blender = self.blender.of_numbers();
        let of_point = |point: usize| {
            if self.blender.is_shared(x.row(self.firsts[point])) {
                return pooled[point];
            }
            let [a, b] = self.partners[point].map(|row| self.of_rows[row]);
            let logs = [point, a, b].map(|point| [pooled[point].ln()]);
            blender.blend(logs.each_ref().map(|log| &log[..]), self.firsts.len() + point)[0].exp()
        };
        parallel::map(self.firsts.len(), of_point)
    }
}
