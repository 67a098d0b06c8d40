//! Choosing the mean stage's kernel and the target's warp, by the evidence.

use vvrkhs_kernels::internal::cholesky::Cholesky;
use vvrkhs_kernels::internal::linalg::{self, product};
use vvrkhs_kernels::internal::{Warp, parallel, robust, stats};
use vvrkhs_kernels::{Context, KernelFamily, Matrix, Result};

use super::scaling::{Scaling, unskewing};
use super::search::KernelSearch;
use crate::evidence::{Component, Evidence, Learned};
use crate::rows::{Observations, Sample, TargetMap};

/// The size and number of the blocks on which the rivals are compared. Only the best gets larger ones.
const ROUGH_BLOCKS: (usize, usize) = (96, 16);
/// Up to this many rows a longer search gains nothing that new rows would show.
const SMALL: usize = 500;

/// A way to scale the inputs and the target, with the kernel that was learned for it.
pub(crate) struct Selection {
    pub(crate) scaling: Scaling,
    pub(crate) target: TargetMap,
    /// The mapped targets, with gross errors drawn in, less the trend.
    pub(crate) y: Vec<f64>,
    pub(crate) trend: Option<Vec<f64>>,
    pub(crate) components: Vec<Component>,
    pub(crate) learned: Learned,
}

impl Selection {
    /// Learning that goes on from this kernel.
    pub(crate) fn evidence(&self, seed: u64) -> Evidence<'_> {
        let mut evidence = Evidence::new(&self.scaling, self.components.clone(), seed);
        (evidence.blocks, evidence.evaluations) =
            if self.y.len() > SMALL { ((400, 4), 30) } else { ((200, 4), 6) };
        (evidence.start, evidence.patience) = (Some(self.learned.parameters.clone()), 3);
        evidence.looks_closer = false;
        evidence
    }
}

/// The slopes and then the intercept of `trend`, at a raw row.
pub(crate) fn along(trend: &[f64], x: &[f64]) -> f64 {
    linalg::dot(&trend[..x.len()], x) + trend[x.len()]
}

fn components(search: &KernelSearch<'_>, scaling: &Scaling, rows: usize) -> Result<Vec<Component>> {
    let named = search.family();
    let fixed = search.given_in(scaling, KernelFamily::Matern32)?;
    let per_column = |family| Component::per_column(family, rows, scaling.dimension());
    Ok(match (fixed, named) {
        (Some(kernel), _) => vec![Component::Given(kernel)],
        (None, Some(family)) if family.profile().is_none() => {
            vec![Component::Given(scaling.isotropic(family, 1.0)?)]
        }
        (None, Some(family)) => vec![per_column(family)],
        (None, None) => vec![per_column(KernelFamily::Matern32), Component::Linear],
    })
}

/// A plane that leaves almost nothing of the target. A kernel could not resolve what it does leave.
fn dominant_trend(sample: &Sample, scaling: &Scaling, y: &[f64]) -> Result<Option<Vec<f64>>> {
    if sample.rows() < 10 * (scaling.dimension() + 1) || scaling.dimension() > 200 {
        return Ok(None);
    }
    let design =
        linalg::beside(&scaling.apply(&sample.x), &Matrix::from_column(vec![1.0; y.len()]));
    let (mut kept, mut fit) = (sample.weights.clone(), (Vec::new(), 1.0));
    // Each round drops the rows that the one before found wild.
    for _ in 0..4 {
        let weighted = design.mapped(|i, _, value| kept[i] * value);
        let factor = Cholesky::with_jitter(|| product(design.t(), weighted.mat()))?;
        let slopes =
            factor.solve(product(weighted.t(), Matrix::from_column(y.to_vec()).mat())).into_vec();
        let residuals: Vec<f64> =
            design.iter_rows().zip(y).map(|(row, y)| y - linalg::dot(row, &slopes)).collect();
        let [low, high] = robust::fences(&residuals, &sample.weights, 1.0);
        kept = residuals
            .iter()
            .zip(&sample.weights)
            .map(|(r, &weight)| if (low..=high).contains(r) { weight } else { 0.0 })
            .collect();
        fit = (slopes, high - low);
    }
    Ok((fit.1 < 0.05).then(|| scaling.raw_plane(&fit.0)))
}

/// Tries warped inputs and a warped target where either is skewed, and keeps the likeliest.
pub(crate) fn select(
    search: &KernelSearch<'_>,
    warp: bool,
    sample: &Sample,
    context: &Context<'_>,
) -> Result<Selection> {
    let (raw, weights) = (sample.y.as_slice(), &sample.weights[..]);
    let winsorised = robust::clipped(raw, robust::fences(raw, weights, 4.0));
    let standard = Scaling::new(&sample.x, weights, false);
    let mapping = |warp| {
        let unscaled = TargetMap { warp, ..TargetMap::IDENTITY };
        let (centre, unit) = robust::moments(
            &winsorised.iter().map(|&y| unscaled.forward(y)).collect::<Vec<_>>(),
            weights,
        );
        TargetMap { warp, centre, unit }
    };
    let mapped =
        |target: &TargetMap| winsorised.iter().map(|&y| target.forward(y)).collect::<Vec<_>>();
    let trend = dominant_trend(sample, &standard, &mapped(&mapping(None)))?;

    let may_warp = warp && trend.is_none();
    let range = [
        winsorised.iter().copied().fold(f64::MAX, f64::min),
        winsorised.iter().copied().fold(f64::MIN, f64::max),
    ];
    let mut targets = vec![mapping(None)];
    if let Some(Warp::Asinh { origin, scale }) =
        unskewing(&winsorised, weights).filter(|_| may_warp)
    {
        targets.push(mapping(Some(([origin, scale], range))));
    }
    let free = may_warp && search.is_free();
    let scalings: Vec<Scaling> =
        [Some(standard), free.then(|| Scaling::unskewed(&sample.x, weights)).flatten()]
            .into_iter()
            .flatten()
            .collect();

    let attempt = |k: usize| -> Result<(f64, Selection)> {
        let (scaling, mut target) =
            (scalings[k % scalings.len()].clone(), targets[k / scalings.len()]);
        let (mut y, mut trend) = (mapped(&target), trend.clone());
        if let Some(plane) = &mut trend {
            y.iter_mut().zip(sample.x.iter_rows()).for_each(|(y, x)| *y -= along(plane, x));
            let unit = robust::moments(&y, weights).1.clamp(1e-13, 1.0);
            linalg::scale(&mut y, 1.0 / unit);
            linalg::scale(plane, 1.0 / unit);
            (target.unit, y) =
                (target.unit * unit, robust::clipped(&y, robust::fences(&y, weights, 4.0)));
        }
        let components = components(search, &scaling, sample.rows())?;
        if let [Component::Given(kernel)] = &components[..] {
            kernel.check_inputs("x", sample.x.view())?;
        }
        let mut evidence = Evidence::new(&scaling, components.clone(), search.seed);
        (evidence.blocks, evidence.evaluations, evidence.patience) =
            (ROUGH_BLOCKS, if y.len() > SMALL { 25 } else { 15 }, 3);
        evidence.looks_closer = false;
        let learned = evidence.learn(&Observations::of_target(sample, &y), context)?;
        let stretch = stats::mean(
            &winsorised.iter().map(|&y| target.slope(y).ln()).collect::<Vec<_>>(),
            weights,
        );
        Ok((learned.cost - stretch, Selection { scaling, target, y, trend, components, learned }))
    };
    let (costs, mut attempts): (Vec<f64>, Vec<Selection>) =
        parallel::try_map(scalings.len() * targets.len(), attempt)?.into_iter().unzip();
    let mut best = attempts.swap_remove(stats::least(&costs));
    let observations = Observations::of_target(sample, &best.y);
    if observations.points.rows() > ROUGH_BLOCKS.0 {
        let mut evidence = best.evidence(search.seed);
        evidence.looks_closer = true;
        best.learned = evidence.learn(&observations, context)?;
    }
    Ok(best)
}
