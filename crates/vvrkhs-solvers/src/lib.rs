//! Multi-task regularization networks that tune themselves, and the solvers behind them
