//! Random Fourier features: a cosine and a sine for each frequency of the kernel's spectrum
//! (Rahimi and Recht, 2007).
//!
//! For an operator kernel each wave is multiplied by the task's row of a root A(ω) of the spectral
//! matrix (Brault, Heinonen and d'Alché-Buc, 2016).

use std::f64::consts::TAU;

use super::Frequencies;
use crate::internal::eigen::Eigen;
use crate::internal::random::{self, Random};
use crate::internal::{Profile, Warp, check, linalg, simd, stats};
use crate::operator::{Field, Term};
use crate::scalar::Formula;
use crate::{Error, Kernel, Matrix, Result};

/// One radial summand of the kernel.
#[derive(Debug, Clone)]
struct Part {
    /// For each of its columns: where it is in the input, and the warps it goes through.
    inputs: Vec<(usize, Vec<Warp>)>,
    profile: Profile,
    variance: f64,
    loading: Loading,
}

#[derive(Debug, Clone)]
enum Loading {
    Scalar,
    /// A with AAᵀ = B.
    Root(Matrix),
    Field(Field),
}

impl Part {
    fn rank(&self) -> usize {
        match &self.loading {
            Loading::Root(root) => root.cols(),
            Loading::Field(field) if field.divergence_free => self.inputs.len(),
            Loading::Scalar | Loading::Field(_) => 1,
        }
    }

    /// Entry (task, k) of A(ω).
    fn load(&self, omega: &[f64], task: usize, k: usize) -> f64 {
        match &self.loading {
            Loading::Scalar => 1.0,
            Loading::Root(root) => root[(task, k)],
            Loading::Field(field) if field.divergence_free => {
                let norm = linalg::dot(omega, omega).sqrt().max(f64::MIN_POSITIVE);
                (f64::from(task == k) * norm - omega[task] * omega[k] / norm) / field.length_scale
            }
            Loading::Field(field) => omega[task] / field.length_scale,
        }
    }

    /// Adds the summands of `kernel`, as seen through this part's inputs, to `parts`.
    fn collect(mut self, kernel: &Kernel, parts: &mut Vec<Self>) -> Result<()> {
        let unsupported = || {
            Error::Unsupported(format!(
                "Fourier features need radial kernels, which {kernel} is not"
            ))
        };
        match kernel.formula() {
            Formula::Sum { terms } => {
                terms.iter().try_for_each(|term| self.clone().collect(term, parts))
            }
            Formula::Scaled { factor, kernel } => {
                Self { variance: self.variance * factor, ..self }.collect(kernel, parts)
            }
            Formula::Columns { columns, kernel } => {
                let inputs = columns.iter().map(|&c| self.inputs[c].clone()).collect();
                Self { inputs, ..self }.collect(kernel, parts)
            }
            Formula::Warped { warps, kernel } => {
                self.inputs.iter_mut().zip(warps).for_each(|((_, chain), &warp)| chain.push(warp));
                self.collect(kernel, parts)
            }
            Formula::Constant { value } => {
                parts.push(Self { inputs: Vec::new(), variance: self.variance * value, ..self });
                Ok(())
            }
            Formula::Cells { kernel } if matches!(self.loading, Loading::Scalar) => {
                self.inputs.pop();
                kernel.terms().into_iter().try_for_each(|term| {
                    let (scalar, loading) = match term {
                        Term::Separable(scalar, coupling) => {
                            (scalar.clone(), Loading::Root(root(coupling.matrix())?))
                        }
                        Term::Single(scalar, task) => (
                            scalar.clone(),
                            Loading::Root(Matrix::from_fn(kernel.tasks(), 1, |a, _| {
                                f64::from(a == task)
                            })),
                        ),
                        Term::Field(field) => (field.gaussian(), Loading::Field(field)),
                        Term::Custom(_) => return Err(unsupported()),
                    };
                    Self { loading, ..self.clone() }.collect(&scalar, parts)
                })
            }
            &Formula::Radial { profile, ref length_scale } => {
                for (c, (_, chain)) in self.inputs.iter_mut().enumerate() {
                    chain.push(Warp::Affine { origin: 0.0, scale: length_scale.of(c) });
                }
                parts.push(Self { profile, ..self });
                Ok(())
            }
            Formula::Fixed { kernel } => self.collect(kernel, parts),
            Formula::Periodic { .. }
            | Formula::Linear
            | Formula::Polynomial { .. }
            | Formula::Brownian
            | Formula::ChiSquared { .. }
            | Formula::Product { .. }
            | Formula::Embedded { .. }
            | Formula::Cells { .. }
            | Formula::Custom(_) => Err(unsupported()),
        }
    }
}

/// The symmetric root. Unlike eigenvectors it is unique, so a stored model finds the same again.
fn root(matrix: &Matrix) -> Result<Matrix> {
    let eigen = Eigen::semidefinite(matrix)?;
    let scaled = eigen.vectors.mapped(|_, j, entry| entry * eigen.values[j].sqrt());
    Ok(linalg::product(scaled.mat(), eigen.vectors.t()))
}

fn parts(kernel: &Kernel, columns: usize) -> Result<Vec<Part>> {
    check::count("the number of columns", columns, 0, 1 << 20)?;
    kernel.check_inputs("x", Matrix::zeros(0, columns).view())?;
    let inputs = (0..columns).map(|c| (c, Vec::new())).collect();
    let mut parts = Vec::new();
    Part { inputs, profile: Profile::Gaussian, variance: 1.0, loading: Loading::Scalar }
        .collect(kernel, &mut parts)?;
    Ok(parts)
}

pub(super) fn draw(
    kernel: &Kernel,
    columns: usize,
    count: usize,
    source: Frequencies,
    seed: u64,
) -> Result<Vec<Matrix>> {
    let parts = parts(kernel, columns)?;
    let each = (count / parts.iter().map(|part| 2 * part.rank()).sum::<usize>()).max(1);
    let mut random = Random::new(seed);
    let mut draw_part = |(index, part): (usize, &Part)| {
        let d = part.inputs.len();
        let levels = match source {
            Frequencies::Random => Matrix::from_fn(each, d + 1, |_, _| random.uniform()),
            Frequencies::Sobol => random::sobol(each, d + 1, seed.wrapping_add(index as u64))?,
        };
        let radii: Vec<f64> =
            levels.iter_rows().map(|row| part.profile.spectral_radius(row[d])).collect();
        Ok(Matrix::from_fn(each, d, |i, c| radii[i] * stats::normal_quantile(levels[(i, c)])))
    };
    parts.iter().enumerate().map(&mut draw_part).collect()
}

#[derive(Debug, Clone)]
pub(super) struct Waves(Vec<(Part, Matrix)>);

impl Waves {
    pub(super) fn new(kernel: &Kernel, columns: usize, frequencies: &[Matrix]) -> Result<Self> {
        let parts = parts(kernel, columns)?;
        check::size(
            "the number of sets of frequencies",
            frequencies.len(),
            parts.len(),
            "that of radial kernels",
        )?;
        for (part, omegas) in parts.iter().zip(frequencies) {
            check::count("the number of frequencies", omegas.rows(), 1, super::MOST_FEATURES)?;
            check::size(
                "the dimension of the frequencies",
                omegas.cols(),
                part.inputs.len(),
                "the kernel's",
            )?;
            check::finite("the frequencies", omegas.view())?;
        }
        Ok(Self(parts.into_iter().zip(frequencies.iter().cloned()).collect()))
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|(part, omegas)| 2 * part.rank() * omegas.rows()).sum()
    }

    pub(super) fn fill(&self, x: &Matrix, out: &mut [f64]) {
        let (width, mut start) = (self.count(), 0);
        for (part, omegas) in &self.0 {
            let scaled = Matrix::from_fn(x.rows(), part.inputs.len(), |i, c| {
                let (column, chain) = &part.inputs[c];
                chain.iter().fold(x[(i, *column)], |value, warp| warp.apply(value)) / TAU
            });
            let turns = linalg::product(scaled.mat(), omegas.t());
            let (count, size) = (omegas.rows(), (part.variance / omegas.rows() as f64).sqrt());
            for (i, out) in out.chunks_mut(width).enumerate() {
                let out = &mut out[start..][..2 * count * part.rank()];
                let (cosines, sines) = out.split_at_mut(count);
                simd::dispatch(
                    #[inline(always)]
                    || {
                        for ((cos, sin), &turns) in cosines.iter_mut().zip(sines).zip(turns.row(i))
                        {
                            let wave = simd::cos_sin(turns);
                            (*cos, *sin) = (size * wave.0, size * wave.1);
                        }
                    },
                );
                if !matches!(part.loading, Loading::Scalar) {
                    let task = x[(i, x.cols() - 1)] as usize;
                    // Backwards, because the unloaded waves sit at the front.
                    for at in (0..out.len()).rev() {
                        out[at] = out[at % (2 * count)]
                            * part.load(omegas.row(at % count), task, at / (2 * count));
                    }
                }
            }
            start += 2 * count * part.rank();
        }
    }
}
