//! Learning each series' variances and breaks, from what the rest of the model leaves of its rows.

use vvrkhs_kernels::internal::stats::Sorted;
use vvrkhs_kernels::internal::{linalg, parallel, robust};
use vvrkhs_kernels::{Context, Matrix, Result};

use super::breaks::Search;
use super::dynamics::{Dynamics, FIRST_SLOPE, Markov, NOISE, Season, dot};
use super::names::Names;
use super::smoother::{Break, Change, Series, Smoothed};
use crate::defaults::series::{
    BREAK_GAINS, LATENT_CHANGE, LATENT_SLOPE, MOST_STEPS, OVERRELAXATION, POOL_FREEDOM,
    SEASON_VARIANCES, SERIES_FREEDOM, SHORT_ROWS, SLOPE_ROWS, VARIANCES,
};
use crate::gp::likelihood::Scale;
use crate::gp::weights::Sums;
use crate::rows::Sample;

/// What the drift is to explain of each row.
pub(in crate::gp) struct Misses {
    pub(in crate::gp) means: Matrix,
    /// The variance of a row's noise over that of its series, and that of all else that is unknown of it.
    pub(in crate::gp) noises: Vec<f64>,
    pub(in crate::gp) others: Vec<f64>,
}

pub(super) struct Member {
    pub(super) rows: Vec<usize>,
    pub(super) times: Vec<f64>,
    pub(super) variances: Vec<f64>,
    pub(super) breaks: Vec<Break>,
}

pub(in crate::gp) struct DriftFit {
    pub(super) time: usize,
    pub(super) names: Names,
    pub(super) dynamics: Dynamics,
    pub(super) members: Vec<Member>,
    /// The mean slope of the series, for each output.
    pub(super) slopes: Vec<f64>,
    /// What the series share: the factors on their [`references`](Self::references).
    pooled: Vec<f64>,
    scale: Scale,
    /// As the learner found it, and whether it must stay so.
    noise: (f64, bool),
}

impl DriftFit {
    pub(in crate::gp) fn new(
        (sample, time): (&Sample, usize),
        seasons: Vec<Season>,
        (scale, noise): (Scale, (f64, bool)),
        targets: &Matrix,
    ) -> Self {
        let timelines = sample.timelines();
        let names = Names::new(sample, &timelines);
        let member = |rows: Vec<usize>| Member {
            times: rows.iter().map(|&row| sample.x[(row, time)]).collect(),
            rows,
            variances: Vec::new(),
            breaks: Vec::new(),
        };
        let members = Vec::from_iter(timelines.into_iter().map(member));
        let mut dynamics = Dynamics { step: step(&members), seasons };
        let slots =
            Vec::from_iter((0..dynamics.seasons.len()).map(|season| dynamics.slots(season)));
        let mut slots = slots.into_iter();
        dynamics.seasons.retain(|_| slots.next() >= Some(2.0));
        let (slopes, pooled) = (vec![0.0; targets.cols()], vec![1.0; dynamics.variances()]);
        let mut fit = Self { time, names, dynamics, members, slopes, pooled, scale, noise };
        let references = fit.references(targets);
        fit.members.iter_mut().zip(references).for_each(|(member, start)| member.variances = start);
        fit
    }

    /// For each series, the variances that are to be expected from its mean change between rows.
    fn references(&self, values: &Matrix) -> Vec<Vec<f64>> {
        let change = |Member { rows, .. }: &Member| {
            let of_pair = |pair: &[usize]| {
                let pairs = values.row(pair[0]).iter().zip(values.row(pair[1]));
                pairs.map(|(from, to)| (to - from).abs()).sum::<f64>() / values.cols() as f64
            };
            let changes = Vec::from_iter(rows.windows(2).map(of_pair));
            if changes.is_empty() {
                0.0
            } else {
                robust::bulk(&changes, &vec![1.0; changes.len()]).iter().sum()
            }
        };
        let changes = Vec::from_iter(self.members.iter().map(change));
        let usual = (changes.iter().sum::<f64>() + self.noise.0.sqrt())
            / (values.rows() - changes.len() + 1) as f64;
        let of_member = |(member, change): (&Member, f64)| {
            let is_amount = matches!(self.scale, Scale::Amounts | Scale::Shared);
            let most = if is_amount { f64::MAX } else { LATENT_CHANGE };
            let count = member.rows.len() as f64 - 1.0 + SHORT_ROWS;
            let unit = ((change + SHORT_ROWS * usual) / count).clamp(1e-5, most);
            let mut references =
                [&VARIANCES[..], &SEASON_VARIANCES.repeat(self.dynamics.seasons.len())].concat();
            linalg::scale(&mut references, unit * unit);
            if !is_amount {
                references[FIRST_SLOPE] *= LATENT_SLOPE;
            }
            if !is_amount || self.noise.1 {
                references[NOISE] = self.noise.0;
            }
            references
        };
        self.members.iter().zip(changes).map(of_member).collect()
    }

    pub(super) fn is_noise_fixed(&self) -> bool {
        self.noise.1
    }

    pub(super) fn series<'a>(&'a self, member: &'a Member, misses: &Misses) -> Series<'a> {
        let noise =
            |&row: &usize| member.variances[NOISE] * misses.noises[row] + misses.others[row];
        let mut noises = Vec::from_iter(member.rows.iter().map(noise));
        let strays = member.breaks.iter().filter(|found| found.change == Change::Stray);
        strays.for_each(|stray| noises[stray.place] += stray.variance);
        let markov = Markov::new(&self.dynamics, &member.variances);
        Series { markov, times: &member.times, breaks: &member.breaks, noises }
    }

    /// For each of so many rows: the variance of its series' noise, and its own as a stray value.
    pub(in crate::gp) fn noises(&self, rows: usize) -> Vec<[f64; 2]> {
        let mut noises = vec![[0.0; 2]; rows];
        for member in &self.members {
            member.rows.iter().for_each(|&row| noises[row][0] = member.variances[NOISE]);
            let strays = member.breaks.iter().filter(|found| found.change == Change::Stray);
            strays.for_each(|stray| noises[member.rows[stray.place]][1] = stray.variance);
        }
        noises
    }

    /// ΦᵀA⁻¹Φ and ΦᵀA⁻¹y, for the `design` Φ of so many columns, and the drift and the noise in A.
    pub(in crate::gp) fn sums(
        &self,
        (size, design): (usize, impl Fn(&[usize]) -> Result<Matrix> + Sync),
        misses: &Misses,
        context: &Context<'_>,
    ) -> Result<Sums> {
        let (outputs, slopes) = (self.slopes.len(), [&vec![0.0; size][..], &self.slopes].concat());
        let zeros = || Sums::zeros(size, outputs);
        let parts = parallel::fold(self.members.len(), 1, zeros, |sums, members| {
            let member = &self.members[members.start];
            let series = self.series(member, misses);
            let mut state = series.markov.first_state(&slopes);
            for places in parallel::blocks(member.rows.len(), 256) {
                context.step("solving", 0, None)?;
                let rows = &member.rows[places.clone()];
                let mut white = linalg::beside(&design(rows)?, &misses.means.select_rows(rows));
                for (i, place) in places.enumerate() {
                    series.filter(&mut state, place, white.row_mut(i));
                }
                let (features, targets) = white.mat().split_at_col(size);
                linalg::add_inner_products(&mut sums.normal, features);
                linalg::add_product(sums.moments.mat_mut(), 1.0, features.transpose(), targets);
            }
            Ok(())
        })?;
        Ok(parts.into_iter().fold(zeros(), Sums::plus))
    }

    /// With the breaks for the next pass, if it `searches`.
    fn smooth(&self, member: &Member, misses: &Misses, searches: bool) -> (Smoothed, Vec<Break>) {
        let mut changes = vec![Change::Level];
        changes.extend((0..self.dynamics.seasons.len()).map(Change::Slot));
        // The other likelihoods' sites are robust already, and too weak to show a change of slope.
        if self.scale == Scale::Amounts {
            changes.extend([Change::Slope, Change::Push, Change::Stray]);
        }
        let gain = BREAK_GAINS[usize::from(self.scale == Scale::Latent)];
        let (series, mut search) = (self.series(member, misses), Search::new(&member.breaks, gain));
        let smoothed = series.smooth(
            (series.markov.first_state(&self.slopes), misses.means.select_rows(&member.rows)),
            |_, _| (),
            if searches { &changes } else { &[] },
            |place, change, score| {
                // Until then, a new slope cannot be told from a transient.
                if change != Change::Slope || place + SLOPE_ROWS <= member.rows.len() {
                    search.offer(place, change, score);
                }
            },
        );
        (smoothed, if searches { search.finish(member.rows.len()) } else { member.breaks.clone() })
    }

    /// α = A⁻¹y, and the diagonal of A⁻¹.
    pub(in crate::gp) fn solve(&self, misses: &Misses) -> (Matrix, Vec<f64>) {
        let (mut alphas, mut precisions) = (misses.means.clone(), misses.noises.clone());
        let each =
            parallel::map(self.members.len(), |k| self.smooth(&self.members[k], misses, false).0);
        for (member, smoothed) in self.members.iter().zip(each) {
            for (place, &row) in member.rows.iter().enumerate() {
                alphas.row_mut(row).copy_from_slice(smoothed.alphas.row(place));
                precisions[row] = smoothed.precisions[place];
            }
        }
        (alphas, precisions)
    }

    /// So many passes of empirical Bayes, by MacKay's (1992) update. The rest of the model has taken this `share` of the rows'
    /// degrees of freedom.
    pub(in crate::gp) fn learn(&mut self, misses: &Misses, passes: usize, share: f64) {
        let references = self.references(&misses.means);
        for pass in 0..passes {
            let of_member = |k: usize| {
                let member = &self.members[k];
                let (Smoothed { alphas, precisions, mut sums, first_slopes, .. }, breaks) =
                    self.smooth(member, misses, pass + 1 < passes);
                for ((alphas, precision), &row) in
                    alphas.iter_rows().zip(precisions).zip(&member.rows)
                {
                    sums[NOISE][0] +=
                        misses.noises[row] * dot(alphas, alphas) / alphas.len() as f64;
                    sums[NOISE][1] += misses.noises[row] * precision * (1.0 - share);
                }
                (sums, first_slopes, breaks)
            };
            let (mut sums, mut slopes, mut precision) =
                (Vec::new(), vec![0.0; self.slopes.len()], 0.0);
            for (k, (own, first_slopes, breaks)) in
                parallel::map(self.members.len(), of_member).into_iter().enumerate()
            {
                linalg::add_scaled(&mut slopes, 1.0, &first_slopes);
                precision += own[FIRST_SLOPE][1];
                self.members[k].breaks = breaks;
                sums.push(own);
            }
            let prior = references.iter().map(|each| each[FIRST_SLOPE]).sum::<f64>()
                / references.len() as f64;
            for (mean, slope) in self.slopes.iter_mut().zip(slopes) {
                *mean = (precision * *mean + slope) / (precision + 1.0 / prior);
            }
            let power = if pass + 1 < passes { OVERRELAXATION } else { 1.0 };
            let is_noise_fixed = self.noise.1;
            for part in (0..self.pooled.len()).filter(|&part| part != NOISE || !is_noise_fixed) {
                self.update(part, &sums, &references, power);
            }
        }
    }

    /// One of the variances, of every series. Each is drawn towards the pooled one, and that towards its reference.
    fn update(&mut self, part: usize, sums: &[Vec<[f64; 2]>], references: &[Vec<f64>], power: f64) {
        // Its sum of squares over its reference, and the degrees of freedom that it has taken.
        let evidence = |(k, member): (usize, &Member)| {
            let (variance, [square, trace]) = (member.variances[part], sums[k][part]);
            (variance * variance * square.max(0.0) / references[k][part], variance * trace.max(0.0))
        };
        let evidence = Vec::from_iter(self.members.iter().enumerate().map(evidence));
        let (mut squares, mut freedom) = (POOL_FREEDOM, POOL_FREEDOM);
        for &(square, taken) in &evidence {
            // However long a series is, it says only so much of the others.
            let weight = 1.0 / (1.0 + taken / (3.0 * SERIES_FREEDOM));
            (squares, freedom) = (squares + weight * square, freedom + weight * taken);
        }
        self.pooled[part] = squares / freedom;
        for (k, (square, taken)) in evidence.into_iter().enumerate() {
            let new = references[k][part] * (square + SERIES_FREEDOM * self.pooled[part])
                / (taken + SERIES_FREEDOM);
            let old = &mut self.members[k].variances[part];
            *old *= (new / *old).clamp(0.03, 30.0).powf(if part == NOISE { 1.0 } else { power });
        }
    }
}

/// The median time between a series' distinct times. Where those are very dense it is a share of their span, within which
/// the drift then has to show.
fn step(members: &[Member]) -> f64 {
    let gaps =
        members.iter().flat_map(|member| member.times.windows(2).map(|pair| pair[1] - pair[0]));
    let gaps = Vec::from_iter(gaps.filter(|&gap| gap > 0.0));
    if gaps.is_empty() {
        return 1.0;
    }
    let (ones, sorted) = (vec![1.0; gaps.len()], Sorted::new(&gaps, &vec![1.0; gaps.len()]));
    let span = robust::bulk(&gaps, &ones).iter().sum::<f64>() / members.len() as f64;
    sorted.quantile(0.5).max(span / MOST_STEPS)
}
