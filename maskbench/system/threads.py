"""The variables that tell libraries how many threads to use. Each library reads its own when it is imported."""

import os

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",  # Arrow and PyTorch read it too
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
    "DASK_NUM_WORKERS",
    "LOKY_MAX_CPU_COUNT",  # for joblib
)
# For variants and judges' solutions, which would otherwise use more threads than the report shows.
ONE_THREAD_FOR_BLAS = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")


def thread_variables(threads: int | None) -> dict[str, str]:
    """Return the variables that set every library to this many threads. None leaves the user's own settings."""
    return dict.fromkeys(THREAD_VARIABLES, str(threads)) if threads else {}


def users_thread_variables() -> dict[str, str]:
    return {name: os.environ[name] for name in THREAD_VARIABLES if os.environ.get(name)}
