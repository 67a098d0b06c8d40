//! The drift of each series, at any time.

use serde::{Deserialize, Serialize};
use vvrkhs_kernels::internal::{check, parallel, stats};
use vvrkhs_kernels::{Matrix, Result};

use super::dynamics::{Dynamics, Markov, NOISE, State, dot};
use super::names::Names;
use crate::gp::likelihood::Marginals;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Drift {
    /// The time column.
    pub(super) time: usize,
    pub(super) names: Names,
    pub(super) dynamics: Dynamics,
    /// Of each series, and last of a new one.
    pub(super) tracks: Vec<Track>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Track {
    /// Rising. A new series has only the latest of all.
    pub(super) times: Vec<f64>,
    /// At each time, the fitted drift of each output less the last state's seasons, and then its variance. A new series has
    /// no rows here.
    pub(super) path: Matrix,
    /// At the last time.
    pub(super) last: State,
    pub(super) variances: Vec<f64>,
    /// The correlation of its innovations with the shocks that the series share.
    pub(super) loading: f64,
}

impl Track {
    pub(super) fn end(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    pub(super) fn is_forecast(&self, time: f64) -> bool {
        time > self.end() || self.path.rows() == 0
    }

    fn at(&self, markov: &Markov<'_>, time: f64) -> (Vec<f64>, f64) {
        if self.is_forecast(time) {
            return markov.forecast((&self.last, self.end().min(time)), time);
        }
        let after = self.times.partition_point(|&knot| knot < time);
        let (before, dynamics) = (after.saturating_sub(1), markov.dynamics);
        let share = if after > 0 {
            (time - self.times[before]) / (self.times[after] - self.times[before])
        } else {
            0.0
        };
        let between =
            |k: usize| stats::between(self.path[(before, k)], self.path[(after, k)], share);
        let mut means = dynamics.seasonal(&self.last, time);
        means.iter_mut().enumerate().for_each(|(k, mean)| *mean += between(k));
        // Between two times it is a bridge, and before the first a forecast backwards.
        let [from_before, from_after] = [before, after].map(|knot| {
            markov.added_variance(
                dynamics.transition(self.times[knot], time),
                &dynamics.loadings(time),
            )
        });
        let unseen = if after > 0 {
            from_before * from_after / (from_before + from_after).max(1e-300)
        } else {
            from_after
        };
        let variance = between(means.len()) + unseen;
        (means, variance)
    }
}

impl Drift {
    /// A row's series and time. A gap is the series' last time.
    pub(super) fn locate(&self, row: &[f64]) -> (&Track, f64) {
        let track = &self.tracks[self.names.place(row)];
        (track, if row[self.time].is_nan() { track.end() } else { row[self.time] })
    }

    pub(super) fn markov<'a>(&'a self, track: &'a Track) -> Markov<'a> {
        Markov::new(&self.dynamics, &track.variances)
    }

    pub(in crate::gp) fn at(&self, x: &Matrix) -> Marginals {
        let outputs = self.tracks[0].last.means.cols();
        let mut found = Matrix::zeros(x.rows(), outputs + 1);
        parallel::for_rows(found.as_mut_slice(), outputs + 1, 512, |(): &mut (), rows, out| {
            for (i, out) in rows.zip(out.chunks_mut(outputs + 1)) {
                let (track, time) = self.locate(x.row(i));
                let (means, variance) = track.at(&self.markov(track), time);
                out[..outputs].copy_from_slice(&means);
                out[outputs] = variance;
            }
        });
        Marginals {
            means: Matrix::from_fn(x.rows(), outputs, |i, k| found[(i, k)]),
            variances: found.column(outputs),
        }
    }

    /// A linear solve would give the targets back from the exact paths. So each value is rounded to a multiple of its own
    /// deviation. No forecast reads them.
    pub(in crate::gp) fn round_paths(&mut self) {
        for Track { path, .. } in &mut self.tracks {
            for knot in 0..path.rows() {
                let Some((variance, means)) = path.row_mut(knot).split_last_mut() else { continue };
                let step = variance.sqrt().max(f64::EPSILON);
                means.iter_mut().for_each(|mean| *mean = step * (*mean / step).round());
            }
        }
    }

    /// The rows of series that training lacked.
    pub(in crate::gp) fn newcomers(&self, x: &Matrix) -> Vec<usize> {
        (0..x.rows())
            .filter(|&row| self.names.place(x.row(row)) == self.names.values.len())
            .collect()
    }

    /// From the variances of the noise about a `typical` one to those about each row's series' own.
    pub(in crate::gp) fn scale_noises(&self, x: &Matrix, noises: &mut [f64], typical: f64) {
        let pairs = noises.iter_mut().zip(x.iter_rows());
        pairs.for_each(|(noise, row)| *noise *= self.locate(row).0.variances[NOISE] / typical);
    }

    /// At rows with these `variances`. It is exact for the future of one series. Other rows are taken to share a fading memory,
    /// or the shocks of their common steps.
    pub(in crate::gp) fn covariances(&self, x: &Matrix, variances: &[f64]) -> Matrix {
        let of_row = |row: &[f64]| {
            let ((track, time), dynamics) = (self.locate(row), &self.dynamics);
            let (mut state, loadings) = (track.last.clone(), dynamics.loadings(time));
            self.markov(track)
                .advance(&mut state, dynamics.transition(track.end().min(time), time));
            (
                self.names.of(row),
                track,
                time,
                Matrix::from_column(state.covariances(&loadings)),
                loadings,
            )
        };
        let rows = Vec::from_iter(x.iter_rows().map(of_row));
        Matrix::from_fn(rows.len(), rows.len(), |a, b| {
            let (a, b) = if rows[a].2 <= rows[b].2 { (a, b) } else { (b, a) };
            let ((name, track, early, with_state, _), (other_name, other, late, _, loadings)) =
                (&rows[a], &rows[b]);
            let (transition, deviations) =
                (self.dynamics.transition(*early, *late), (variances[a] * variances[b]).sqrt());
            match (name == other_name, *early > track.end() && *late > other.end()) {
                (true, true) => {
                    let mut moved = with_state.clone();
                    transition.apply(&mut moved, false);
                    dot(moved.as_slice(), loadings)
                }
                (true, false) => {
                    deviations / (1.0 + transition.steps * f64::from(track.path.rows() > 0))
                }
                (false, true) => {
                    let start = track.end().max(other.end());
                    deviations
                        * track.loading
                        * other.loading
                        * ((early - start).max(0.0) / (late - start)).sqrt()
                }
                (false, false) => 0.0,
            }
        })
    }

    pub(in crate::gp) fn timetable(&self) -> Timetable {
        let mut times =
            Vec::from_iter(self.tracks.iter().flat_map(|track| track.times.iter().copied()));
        times.sort_unstable_by(f64::total_cmp);
        times.dedup();
        Timetable {
            times,
            step: self.dynamics.step,
            columns: self.names.columns.clone(),
            names: self.names.values.clone(),
        }
    }

    pub(in crate::gp) fn describe(&self) -> String {
        match self.tracks.len() - 1 {
            1 => ", with a drift in time".into(),
            count => format!(", with a drift for each of {count} series"),
        }
    }

    pub(in crate::gp) fn validate(&self, columns: usize, outputs: usize) -> Result<()> {
        check::require(self.time < columns, "the time column", self.time, "there is none")?;
        self.names.validate(columns, self.tracks.len())?;
        self.dynamics.validate()?;
        let size = self.dynamics.size();
        for Track { times, path, last: State { means, covariance }, variances, loading } in
            &self.tracks
        {
            let is_sound = !times.is_empty()
                && times.is_sorted_by(|a, b| a < b)
                && [0, times.len()].contains(&path.rows())
                && [path.cols(), means.rows(), means.cols()] == [outputs + 1, size, outputs]
                && [covariance.rows(), covariance.cols(), variances.len()]
                    == [size, size, self.dynamics.variances()]
                && variances.iter().all(|&variance| variance > 0.0);
            check::require(
                is_sound,
                "the number of a series' times",
                times.len(),
                "its parts do not fit each other",
            )?;
            check::within("a series' loading", *loading, -1.0, 1.0)?;
            let numbers =
                [times, path.as_slice(), means.as_slice(), covariance.as_slice(), variances];
            numbers
                .into_iter()
                .try_for_each(|numbers| check::finite("the drift", numbers.into()))?;
        }
        Ok(())
    }
}

/// When a model's series were observed.
#[derive(Debug, Clone)]
pub struct Timetable {
    /// Rising.
    pub times: Vec<f64>,
    /// The usual time from one observation of a series to its next.
    pub step: f64,
    /// The columns that name a series, and each series' values of them. A gap is the greatest number.
    pub columns: Vec<usize>,
    pub names: Vec<Vec<f64>>,
}
