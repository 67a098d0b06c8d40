//! An incompressible flow, recovered from 40 scattered velocity vectors.

use vvrkhs_solvers::kernels::Anchors;
use vvrkhs_solvers::{Error, Matrix, MultiTaskRidge, OperatorKernel};

/// A lattice of vortices.
fn velocity(at: &Matrix) -> Matrix {
    Matrix::from_fn(at.rows(), 2, |i, component| {
        let (x, y) = (at[(i, 0)], at[(i, 1)]);
        [x.sin() * y.cos(), -x.cos() * y.sin()][component]
    })
}

fn main() -> Result<(), Error> {
    let square = [(0.0, 9.0); 2];
    let (probes, elsewhere) = (Anchors::sobol(40, &square, 1)?, Anchors::sobol(1000, &square, 2)?);
    let truth = velocity(elsewhere.points());

    let physical = MultiTaskRidge::new().kernel(OperatorKernel::divergence_free(2, 2.0)?);
    for (name, ridge) in [("divergence-free", physical), ("unconstrained", MultiTaskRidge::new())] {
        let flow =
            ridge.fit(probes.points(), &velocity(probes.points()))?.predict(elsewhere.points())?;
        let squares = flow.as_slice().iter().zip(truth.as_slice()).map(|(a, b)| (a - b).powi(2));
        println!("{name}: root mean squared error {:.4}", (squares.sum::<f64>() / 1000.0).sqrt());
    }
    Ok(())
}
