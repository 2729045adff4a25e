"""Compute a table's pieces on a Dask cluster. Nothing else imports Dask."""

import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from maskbench import __version__
from maskbench.contract import Piece
from maskbench.tables.pieces import Finished, compute_piece
from maskbench.text.errors import BadInput

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 10


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """Yield a client of a cluster that has workers, all with these versions of Python and maskbench."""
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise BadInput("--scheduler needs Dask: install the extra, with pip install '.[cluster]'") from None

    logging.disable(logging.ERROR)  # Dask's faults arrive here as exceptions too
    warnings.simplefilter("ignore", VersionMismatchWarning)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # whatever listens there may answer anything
        raise BadInput(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        with _noticing_loss(client):
            _require_same_versions(client)
            try:
                client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            except TimeoutError:
                raise BadInput(f"the scheduler has no workers: start one with `dask worker {address}`") from None
            _require_same_versions(client)
        yield client


def _require_same_versions(client: Any) -> None:
    """Dask looks these up itself. Sending a function to ask would crash a worker that runs another Python."""

    def versions_in(report: dict[str, Any]) -> list[str]:
        python, ours = report["packages"]["python"], report["packages"].get("maskbench")
        return [f"Python {'.'.join(python.split('.')[:2])}", f"maskbench {ours}" if ours else "no maskbench"]

    reports = client.get_versions(packages=["maskbench"])
    # A worker that is dying gives no report, and takes no piece either.
    workers = {f"worker {address}": report for address, report in reports["workers"].items()}
    for who, report in {"the scheduler": reports["scheduler"], **workers}.items():
        for theirs, ours in zip(versions_in(report), versions_in(reports["client"]), strict=True):
            if theirs != ours:
                raise BadInput(f"{who} has {theirs}, and this command has {ours}: install the same")


@contextmanager
def _noticing_loss(client: Any) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception as error:
        # A client that has lost its scheduler fails in many ways, by what it was doing.
        if client.status != "running" or isinstance(error, CancelledError | OSError):
            raise BadInput("the scheduler was lost: start it again; --checkpoint keeps finished pieces") from None
        raise


def compute_on(client: Any, problem: str, n: int, pieces: list[Piece]) -> Finished:
    from distributed import KilledWorker, as_completed

    with _noticing_loss(client):
        # The function travels as its name.
        futures = client.map(compute_piece, pieces, problem=problem, n=n, version=__version__, pure=False)
        waiting = dict(zip(futures, pieces, strict=True))
        try:
            for future in as_completed(futures, loop=client.loop):
                values = future.result()
                future.release()  # or the scheduler would compute it again if its worker died
                yield waiting[future], values
        except KilledWorker:
            raise BadInput("one piece killed several workers in turn: give each worker more memory") from None
        except ImportError as error:
            raise BadInput(f"a worker cannot import maskbench: {error}") from None
