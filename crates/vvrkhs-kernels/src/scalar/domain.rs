//! Which rows a kernel can be asked about.

use super::{Formula, Kernel, Warp};
use crate::internal::check;
use crate::{Error, Matrix, MatrixView, Result};

/// A matrix without rows can claim any number of columns, and each takes memory here.
const MOST_COLUMNS: usize = 1 << 20;

/// A column of the inputs on its way to a part of the kernel.
#[derive(Clone, Copy)]
struct Input {
    column: usize,
    /// The last one that it went through.
    warp: Option<Warp>,
}

impl Input {
    fn value(self, x: MatrixView<'_>, row: usize) -> f64 {
        let value = x.get(row, self.column);
        self.warp.map_or(value, |warp| warp.apply(value))
    }
}

/// What the kernel makes of a gap in a column. The strictest of its parts decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Unread,
    Taken,
    Refused,
}

impl Kernel {
    /// Checks that `x` is in this kernel's domain: finite, but for gaps (NaN) in the columns where
    /// the kernel takes them.
    #[doc(hidden)]
    pub fn check_inputs(&self, name: &str, x: MatrixView<'_>) -> Result<()> {
        self.check_size(1, &mut 0)?;
        check::count("the number of columns", x.cols(), 0, MOST_COLUMNS)?;
        let inputs: Vec<_> = (0..x.cols()).map(|column| Input { column, warp: None }).collect();
        let mut gaps = vec![Gap::Unread; x.cols()];
        self.check_domain(name, x, &inputs, &mut gaps)?;
        for row in 0..x.rows() {
            for (column, &gap) in gaps.iter().enumerate() {
                let value = x.get(row, column);
                if value.is_infinite() || (value.is_nan() && gap != Gap::Taken) {
                    return Err(Error::entry(
                        name,
                        (row, column),
                        value,
                        "every entry must be finite",
                    ));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn check_pair(&self, x: MatrixView<'_>, z: MatrixView<'_>) -> Result<()> {
        check::size("the number of columns of x", x.cols(), z.cols(), "that of z")?;
        self.check_inputs("x", x)?;
        self.check_inputs("z", z)
    }

    fn check_domain(
        &self,
        name: &str,
        x: MatrixView<'_>,
        inputs: &[Input],
        gaps: &mut [Gap],
    ) -> Result<()> {
        let mut mark = |inputs: &[Input], gap: Gap| {
            inputs.iter().for_each(|input| gaps[input.column] = gaps[input.column].max(gap));
        };
        match self.formula() {
            Formula::Constant { .. } => Ok(()),
            Formula::Radial { length_scale, .. } | Formula::Periodic { length_scale, .. } => {
                mark(inputs, Gap::Refused);
                length_scale.check_columns(inputs.len())
            }
            Formula::Linear | Formula::Polynomial { .. } | Formula::Custom(_) => {
                mark(inputs, Gap::Refused);
                Ok(())
            }
            Formula::Brownian | Formula::ChiSquared { .. } => {
                mark(inputs, Gap::Refused);
                check_non_negative(name, x, inputs)
            }
            Formula::Embedded { embedding, .. } => {
                mark(inputs, if embedding.takes_gaps { Gap::Taken } else { Gap::Refused });
                check::size(
                    "the number of columns",
                    inputs.len(),
                    embedding.columns,
                    "the kernel's",
                )
            }
            Formula::Columns { columns, kernel } => {
                if let Some(missing) = columns.iter().find(|&&c| c >= inputs.len()) {
                    let rule = format!("there are only {} columns, counted from 0", inputs.len());
                    return Err(Error::invalid("a column of the kernel", missing, rule));
                }
                let kept: Vec<_> = columns.iter().map(|&c| inputs[c]).collect();
                kernel.check_domain(name, x, &kept, gaps)
            }
            Formula::Warped { warps, kernel } => {
                mark(inputs, Gap::Refused);
                check::size("the number of columns", inputs.len(), warps.len(), "the kernel's")?;
                let warp = |(input, &warp): (&Input, _)| Input { warp: Some(warp), ..*input };
                let warped: Vec<_> = inputs.iter().zip(warps).map(warp).collect();
                kernel.check_domain(name, x, &warped, gaps)
            }
            Formula::Cells { kernel } => {
                // The operator kernel judges the gaps of all columns but the task's.
                let (points, task) = inputs.split_at(inputs.len().saturating_sub(1));
                mark(points, Gap::Taken);
                mark(task, Gap::Refused);
                kernel.check_cells(&Matrix::from_fn(x.rows(), inputs.len(), |i, j| {
                    inputs[j].value(x, i)
                }))
            }
            Formula::Sum { .. }
            | Formula::Product { .. }
            | Formula::Scaled { .. }
            | Formula::Fixed { .. } => {
                let parts = self.formula().children();
                parts.iter().try_for_each(|part| part.check_domain(name, x, inputs, gaps))
            }
        }
    }
}

fn check_non_negative(name: &str, x: MatrixView<'_>, inputs: &[Input]) -> Result<()> {
    for row in 0..x.rows() {
        if let Some(&Input { column, .. }) = inputs.iter().find(|input| input.value(x, row) < 0.0) {
            let rule = "Brownian and chi-squared kernels need inputs of at least 0";
            return Err(Error::entry(name, (row, column), x.get(row, column), rule));
        }
    }
    Ok(())
}
