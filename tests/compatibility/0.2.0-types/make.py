"""Makes `saved` with 0.2.0's package, and its program as `VVRKHS_PROGRAM`."""

import datetime
import json
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from program import FRAMES, ROWS, SAVED, Y, program, written

import vvrkhs

table = pa.table(
    pd.DataFrame(
        {
            "wait": pd.to_timedelta(ROWS % 11, "h").as_unit("ns"),
            "at": [datetime.time(row % 13, 30) for row in ROWS],
            "month": pd.period_range("2020-01", periods=len(ROWS), freq="M"),
            "shop": pd.Categorical(ROWS % 4 * 7),
            "grade": pd.Categorical.from_codes(ROWS % 3, ["low", "middle", "high"], ordered=True),
            "lap": np.where(ROWS % 2, "59:45", "1:02:10"),
            "city": np.where(ROWS < 15, "New York", "Köln"),
            "y": Y,
        },
        index=pd.Index(ROWS**2, name="receipt"),
    )
)
more = {
    "till": pa.array([uuid.UUID(int=7**45 + int(row) % 3).bytes for row in ROWS], pa.uuid()),
    "hash": pa.array([2**63 + 3**30 * int(row % 5) + 1 for row in ROWS], pa.uint64()),
    "card": pa.array([Decimal(3**35 * int(1 + row % 2)) for row in ROWS], pa.decimal128(38, 0)),
}
for name, cells in more.items():
    table = table.append_column(name, cells)
pq.write_to_dataset(table, SAVED / "rows", ["city"], basename_template="part-{i}.parquet")

# With a stated kernel every column moves the answers.
options = ["--target", "y", "--categorical", "hash,card", "--kernel", "gaussian", "--lambda", 0.01]
program("fit", "ridge", SAVED / "rows", *options, "-o", SAVED / "rows.vvr")
answers = {"rows": written()}
for name, X in FRAMES.items():
    model = vvrkhs.MultiTaskRidge(kernel="gaussian", lam=0.01).fit(X, Y)
    model.save(SAVED / f"{name}.vvr")
    answers[name] = model.predict(X).tolist()
(SAVED / "answers.json").write_text(json.dumps(answers))
