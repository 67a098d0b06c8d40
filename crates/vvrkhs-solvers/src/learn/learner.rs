//! What to learn, from rows at hand.

use vvrkhs_kernels::internal::RadialTerm;
use vvrkhs_kernels::{Context, Kernel, KernelFamily, Result};

use super::axis::{Axis, Shape, axes};
use super::composed::Composed;
use super::covariance::Covariance;
use super::descent::{Descent, Learned};
use super::layout::Layout;
use super::noise::NoiseModel;
use super::parameters::Parameters;
use super::table::TableKernel;
use super::target::Warps;
use super::{calendar, cycles, radial};
use crate::defaults::learning::{RAMPS, ROWS_PER_BEND};
use crate::rows::{Counts, Sample};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Targets {
    #[default]
    Amounts,
    /// A class, positive or not.
    Labels,
    /// A column of 1 or 0 for each of several classes.
    Indicators,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Learner<'a> {
    /// In place of the kernel for tables.
    pub(crate) start: Option<&'a Kernel>,
    pub(crate) targets: Targets,
    pub(crate) warps_target: bool,
    pub(crate) noise_varies: bool,
    /// A column of groups, which has a main effect and no more.
    pub(crate) groups: Option<usize>,
    pub(crate) seed: u64,
}

impl Learner<'_> {
    /// The sample's targets have no gaps.
    pub(crate) fn learn(&self, sample: &Sample, context: &Context<'_>) -> Result<Learned> {
        let all = match self.targets {
            Targets::Amounts => affordable_axes(sample),
            // Their noise cannot be fitted away.
            Targets::Labels | Targets::Indicators => axes(sample, RAMPS),
        };
        let (mut axes, groups): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|axis| Some(axis.column) != self.groups);
        if self.start.is_none() {
            axes.extend(calendar::with_circles(&axes, cycles::find(sample, &axes)));
        }
        let interacting = axes.len();
        axes.extend(groups);
        let (layout, mut parameters) = (Layout::new(sample, axes), Parameters::default());
        let mut covariance: Box<dyn Covariance> = match self.start {
            Some(kernel) => Box::new(Composed::new(&mut parameters, kernel, sample)?),
            None => Box::new(TableKernel::new(&mut parameters, &layout, interacting, sample)),
        };
        let varying = if self.noise_varies { interacting } else { 0 };
        let noise = NoiseModel::new(&mut parameters, &layout, varying, &sample.weights);
        let mut warps: Vec<Warps> = (0..sample.y.cols())
            .map(|j| Warps::new(&sample.y.column(j), &sample.weights))
            .collect();
        if self.targets == Targets::Indicators {
            Warps::share_unit(&mut warps);
        }
        let descent = Descent {
            sample,
            counts: &Counts::for_noise(sample),
            layout: &layout,
            parameters,
            covariance: &mut *covariance,
            noise,
            warps,
            targets: self.targets,
        };
        descent.run(self.warps_target, self.seed, context)
    }
}

/// With as many ramps as the rows can pay for.
fn affordable_axes(sample: &Sample) -> Vec<Axis> {
    let finest = axes(sample, RAMPS);
    let warped = finest.iter().filter(|axis| matches!(axis.shape, Shape::Ramps { .. }));
    let counts = Vec::from_iter(warped.map(|axis| axis.widths.len()));
    let bends = |ramps: usize| counts.iter().map(|&count| count.min(ramps) - 1).sum::<usize>();
    match (1..=RAMPS).rfind(|&ramps| bends(ramps) * ROWS_PER_BEND <= sample.rows()) {
        Some(fewer @ ..RAMPS) => axes(sample, fewer),
        _ => finest,
    }
}

/// A Gaussian kernel that has learned nothing: every column counts alike, half way between its values and its ranks.
/// Its length scale is this multiple of the typical distance between rows. Time has no part in it.
pub(crate) fn unlearned(sample: &Sample, multiple: f64) -> Result<Kernel> {
    let axes = axes(sample, RAMPS).into_iter().filter(|axis| !axis.is_time(sample));
    let layout = Layout::new(sample, axes.collect());
    let weights: Vec<_> = layout.axes.iter().map(|axis| axis.widths.clone()).collect();
    let length_scale = multiple * (2.0 * layout.dimension()).sqrt();
    radial::embedded(
        &layout,
        &weights,
        vec![RadialTerm { family: KernelFamily::Gaussian, length_scale, variance: 1.0 }],
    )
}
