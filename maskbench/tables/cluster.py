"""Compute a table's pieces on a Dask cluster. Nothing else imports Dask."""

import logging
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
    """A client of a cluster that has workers, all with this version of maskbench."""
    try:
        from distributed import Client
    except ImportError:
        raise BadInput("--scheduler needs Dask: install the extra, with pip install '.[cluster]'") from None

    def installed_version() -> str | None:  # nested, so that it is sent whole and runs where maskbench is missing
        try:
            import maskbench
        except ImportError:
            return None
        return maskbench.__version__

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its faults arrive here as exceptions
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise BadInput(f"the scheduler has no workers: start one with `dask worker {address}`") from None
        # A worker that is dying gives no reply, and takes no piece either.
        for worker, version in client.run(installed_version, on_error="ignore").items():
            if version != __version__:
                has = f"maskbench {version}" if version else "no maskbench"
                raise BadInput(f"worker {worker} has {has}, and this command has {__version__}: install the same")
        yield client


def compute_on(client: Any, problem: str, n: int, pieces: list[Piece]) -> Finished:
    from distributed import KilledWorker, as_completed

    futures = client.map(compute_piece, pieces, problem=problem, n=n, version=__version__, pure=False)
    waiting = dict(zip(futures, pieces, strict=True))
    try:
        for future in as_completed(futures, loop=client.loop):
            values = future.result()
            future.release()  # or the scheduler would compute it again if its worker died
            yield waiting[future], values
    except KilledWorker:
        raise BadInput("one piece killed several workers in turn: give each worker more memory") from None
    except (CancelledError, OSError) as error:
        raise BadInput(f"the cluster was lost: {error}") from None
    except ImportError as error:
        raise BadInput(f"a worker cannot import maskbench: {error}") from None
