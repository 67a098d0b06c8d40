//! A family of tasks of your own with a two-dimensional θ: quantile regression that forgives errors
//! within a tube, for every level and every width of the tube at once.

use vvrkhs_itl::{Anchors, Error, InfiniteTask, Loss, LossValue};

struct ForgivingPinball;

impl Loss for ForgivingPinball {
    fn evaluate(&self, theta: &[f64], y: f64, u: f64, smoothing: f64) -> LossValue {
        let (level, width) = (theta[0], theta[1]);
        let too_low = LossValue::hinge(y - u - width, -1.0, smoothing);
        let too_high = LossValue::hinge(u - y - width, 1.0, smoothing);
        too_low * level + too_high * (1.0 - level)
    }
}

fn main() -> Result<(), Error> {
    let x: Vec<f64> = (0..400).map(|i| f64::from(i) / 60.0).collect();
    let y: Vec<f64> = x.iter().map(|x| 2.0 * x.sin() + (999.0 * x * x).sin()).collect();

    let anchors = Anchors::sobol(64, &[(0.0, 1.0), (0.0, 0.5)], 0)?;
    let model = InfiniteTask::new(ForgivingPinball).anchors(anchors).fit(&x, &y)?;

    for width in [0.05, 0.25, 0.45] {
        let band = model.predict(&[1.57], &[[0.1, width], [0.5, width], [0.9, width]])?;
        println!("width {width}: levels 0.1, 0.5 and 0.9 are {:.2?}", band.row(0));
    }
    Ok(())
}
