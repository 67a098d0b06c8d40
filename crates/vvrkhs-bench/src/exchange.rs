//! The files that carry a problem to another process and its answer back.
//!
//! `scripts/exchange.py` is the peers' end, and describes the format.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use vvrkhs_kernels::Matrix;

use crate::data::{Rows, Split};

/// What a side is given. The test targets stay with the driver.
pub struct Problem {
    pub train: Rows,
    pub x_test: Matrix,
}

impl Problem {
    pub fn write(split: &Split, folder: &Path) -> Result<()> {
        write_matrix(&split.train.x, &folder.join("x.f64"))?;
        write_matrix(&split.train.y, &folder.join("y.f64"))?;
        write_matrix(&split.test.x, &folder.join("x_test.f64"))
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let read = |name| read_matrix(&folder.join(name));
        let train = Rows { x: read("x.f64")?, y: read("y.f64")? };
        Ok(Self { train, x_test: read("x_test.f64")? })
    }
}

/// What a side measured, by name.
#[derive(Clone, Default)]
pub struct Figures(BTreeMap<String, f64>);

impl Figures {
    /// NaN if the side did not report it.
    pub fn get(&self, name: &str) -> f64 {
        self.0.get(name).copied().unwrap_or(f64::NAN)
    }

    pub fn set(&mut self, name: &str, value: f64) {
        self.0.insert(name.to_owned(), value);
    }

    /// Records the wall time, processor time and peak memory of a phase, "fit" or "predict".
    pub fn timed<T>(&mut self, phase: &str, work: impl FnOnce() -> T) -> T {
        let (wall, cpu) = (Instant::now(), ProcessTime::now());
        let result = work();
        self.set(&format!("{phase}_seconds"), wall.elapsed().as_secs_f64());
        self.set(&format!("{phase}_cpu_seconds"), cpu.elapsed().as_secs_f64());
        if let Some(megabytes) = peak_megabytes() {
            self.set(&format!("{phase}_megabytes"), megabytes);
        }
        result
    }
}

fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

#[derive(Clone)]
pub struct Answer {
    pub predictions: Matrix,
    pub figures: Figures,
}

impl Answer {
    /// The figures go last, so a folder that has them is complete.
    pub fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        write_matrix(&self.predictions, &folder.join("predictions.f64"))?;
        Ok(fs::write(folder.join("figures.json"), serde_json::to_vec(&self.figures.0)?)?)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let figures = Figures(serde_json::from_slice(&fs::read(folder.join("figures.json"))?)?);
        Ok(Self { predictions: read_matrix(&folder.join("predictions.f64"))?, figures })
    }
}

fn write_matrix(matrix: &Matrix, path: &Path) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let sizes = [matrix.rows(), matrix.cols()].map(|size| (size as u64).to_le_bytes());
    for word in sizes.into_iter().chain(matrix.as_slice().iter().map(|value| value.to_le_bytes())) {
        file.write_all(&word)?;
    }
    Ok(file.flush()?)
}

/// Streams the file, so that reading leaves no mark on the peak memory.
fn read_matrix(path: &Path) -> Result<Matrix> {
    let mut file = BufReader::new(File::open(path).with_context(|| path.display().to_string())?);
    let mut word = || {
        let mut bytes = [0; 8];
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    let (rows, cols) = (u64::from_le_bytes(word()?) as usize, u64::from_le_bytes(word()?) as usize);
    let values = (0..rows * cols).map(|_| word().map(f64::from_le_bytes));
    Ok(Matrix::new(rows, cols, values.collect::<Result<_, _>>()?)?)
}
