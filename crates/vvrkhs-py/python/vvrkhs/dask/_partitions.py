"""The shard seam on Dask.

Partitions are dealt into lanes, one for each worker, and a lane adds up its answers where they
arise. So a pass moves one request and one sum for each worker, however many partitions there are.
"""

from __future__ import annotations

import logging
from typing import Any, NamedTuple

import dask
import numpy as np
from dask.delayed import Delayed

from .. import _native
from .._bridge import Resources, Rows

_log = logging.getLogger(__package__)


class _Lane(NamedTuple):
    worker: str | None
    resources: Resources
    # Neighbours, since answers merge in the order of their rows.
    partitions: list[tuple[int, Delayed]]


class Partitions:
    """Lazy partitions that answer the requests of a fit."""

    def __init__(self, partitions: list[tuple[int, Delayed]], resources: Resources) -> None:
        client = _current_client()
        threads = client.nthreads() if client else {}
        places = sorted(threads.items()) or [(None, 1)] * resources.threads
        self._lanes: list[_Lane] = []
        capacity, dealt = sum(count for _, count in places), 0
        for worker, count in places:
            share = partitions[
                len(partitions) * dealt // capacity : len(partitions) * (dealt + count) // capacity
            ]
            dealt += count
            if not share:
                continue
            if client:
                # Dask remembers how they were made, and makes them again if their worker is lost.
                firsts, rows = zip(*share, strict=True)
                kept = client.persist(list(rows), **_preferring(worker))
                share = list(zip(firsts, kept, strict=True))
            self._lanes.append(_Lane(worker, Resources(count, resources.memory), share))

    def ask(self, request: bytes) -> bytes:
        """The merged answers of all partitions."""
        sums = dask.compute(*(_sum(lane, request) for lane in self._lanes), optimize_graph=False)
        sent, received = len(request) * len(sums), sum(map(len, sums))
        _log.debug("a pass sent %d bytes and received %d", sent, received)
        return _native.merge(sums)


def _sum(lane: _Lane, request: bytes) -> Delayed:
    with dask.annotate(**_preferring(lane.worker)):
        shared, total = dask.delayed(_held)(request), None
        for first_row, rows in lane.partitions:
            total = dask.delayed(_add)(total, shared, rows, first_row, lane.resources)
    return total


def _held(request: bytes) -> bytes:
    """A task of its own, so that the graph holds the request once and not for each partition."""
    return request


def _add(
    total: bytes | None, request: bytes, rows: Rows, first_row: int, resources: Resources
) -> bytes:
    # An array that came from another worker, or back from disk, can start at any byte.
    rows = Rows._make(
        np.require(part, None, ["C", "A"]) if isinstance(part, np.ndarray) else part
        for part in rows
    )
    answer = _native.answer(request, rows, first_row, resources)
    return answer if total is None else _native.merge([total, answer])


def _preferring(worker: str | None) -> dict[str, Any]:
    return {"workers": [worker], "allow_other_workers": True} if worker else {}


def _current_client() -> Any:
    """The client on which Dask would compute, if it would use one."""
    client = getattr(dask.base.get_scheduler(), "__self__", None)
    return client if hasattr(client, "nthreads") else None
