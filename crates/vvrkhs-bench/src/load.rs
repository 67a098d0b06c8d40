//! Noticing that other programs used the machine while something was timed.

use std::fs;

/// Clock ticks since boot, summed over the cores.
pub struct Ticks {
    all: f64,
    /// Those in which neither this process nor its finished children ran, but something did.
    others: f64,
}

impl Ticks {
    pub fn now() -> Option<Self> {
        let sum = |line: &str, skip: usize, count: usize| -> Option<f64> {
            let fields = line.split_whitespace().skip(skip).take(count);
            fields.map(|field| field.parse::<f64>().ok()).sum()
        };
        // proc(5): the machine's line has its name, then user, nice, system, idle, iowait, irq,
        // softirq and steal; a process's has its four times from the twelfth field after its name.
        let machine = fs::read_to_string("/proc/stat").ok()?;
        let process = fs::read_to_string("/proc/self/stat").ok()?;
        let (all, idle) = (sum(&machine, 1, 8)?, sum(&machine, 4, 2)?);
        Some(Self { all, others: all - idle - sum(process.rsplit_once(')')?.1, 11, 4)? })
    }

    /// A sentence for the table, if others have taken a share worth mentioning since.
    pub fn warning(&self) -> Option<String> {
        let now = Self::now()?;
        let percent = 100.0 * (now.others - self.others) / (now.all - self.all);
        (percent > 10.0).then(|| {
            format!("**Timed under load:** other programs took {percent:.0}% of the machine.")
        })
    }
}

/// The processor time of the children that have finished, or NaN where it is not known.
pub fn children_seconds() -> f64 {
    // Linux counts a hundred ticks a second here, whatever its timer does.
    let ticks = || -> Option<f64> {
        let process = fs::read_to_string("/proc/self/stat").ok()?;
        let fields = process.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
        fields.map(|field| field.parse::<f64>().ok()).sum()
    };
    ticks().map_or(f64::NAN, |ticks| ticks / 100.0)
}
