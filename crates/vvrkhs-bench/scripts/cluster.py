"""vvrkhs on Dask workers that read Parquet files."""

import logging
import tempfile
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client
from sklearn.base import BaseEstimator

import vvrkhs
from exchange import THREADS, Array, Problem, peak_megabytes

FILE_ROWS = 100_000
SETTINGS = {"kernel": vvrkhs.kernels.Gaussian((2 * 0.05) ** -0.5), "rank": 1000}


class Traffic(logging.Handler):
    """The bytes of each pass: its requests, and whatever data the workers sent to anyone."""

    def __init__(self, client: Client) -> None:
        super().__init__()
        self.client, self.passes, self.by_workers = client, [], 0

    def emit(self, record: logging.LogRecord) -> None:
        totals = self.client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total)
        before, self.by_workers = self.by_workers, sum(totals.values())
        self.passes.append(record.args[0] + self.by_workers - before)


def ridge(problem: Problem) -> Array:
    return fit(problem, vvrkhs.MultiTaskRidge(**SETTINGS, lam=0.01 / len(problem.x)))


def quantiles(problem: Problem) -> Array:
    model = vvrkhs.InfiniteQuantileRegressor(**SETTINGS, lam=1e-5, residual_stage=False)
    return fit(problem, model)


def fit(problem: Problem, model: BaseEstimator) -> Array:
    inputs = [f"input {column}" for column in range(problem.x.shape[1])]
    frame = pd.DataFrame(problem.x, columns=inputs).assign(y=problem.y[:, 0])
    with tempfile.TemporaryDirectory() as folder, start_cluster() as client:
        for start in range(0, len(frame), FILE_ROWS):
            frame[start : start + FILE_ROWS].to_parquet(Path(folder, f"{start:09}.parquet"))
        log, traffic = logging.getLogger("vvrkhs.dask"), Traffic(client)
        log.setLevel(logging.DEBUG)
        log.addHandler(traffic)
        workers = set(client.nthreads())
        with problem.timed("fit"):
            rows = dd.read_parquet(folder)
            vvrkhs.dask.fit(model, rows[inputs], rows["y"])
        if set(client.nthreads()) != workers:
            raise MemoryError("a worker was restarted, so its figures are lost")
        problem.figures |= {
            "passes": len(traffic.passes),
            "iteration_bytes": float(np.median(traffic.passes[2:])),
            "total_bytes": sum(traffic.passes),
            "worker_megabytes": max(client.run(peak_megabytes).values()),
        }
    return model.predict(pd.DataFrame(problem.x_test, columns=inputs))


def start_cluster() -> Client:
    return Client(
        n_workers=THREADS,
        threads_per_worker=1,
        memory_limit="1GB",
        host="127.0.0.1",
        dashboard_address=None,
    )
