"""The formats of results.json and history.json. docs/formats.md describes them.

They use no type from elsewhere, so no change to the harness can change a stored file by accident.
A released field never changes its meaning. A new field needs a default, or a new version and a migration in `load`.
"""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from maskbench.results.histories import Change, History, Series
from maskbench.results.races import (
    REACH_SECONDS,
    AnswerMap,
    Cell,
    Claim,
    EntrantResult,
    Growth,
    Machine,
    ProblemResult,
    Results,
    Settings,
    Work,
    WorkloadResult,
)
from maskbench.text.errors import BadInput
from maskbench.text.files import read_bytes, write_whole

__all__ = [
    "REACH_SECONDS",
    "VERSION",
    "AnswerMap",
    "Cell",
    "Change",
    "Claim",
    "EntrantResult",
    "Growth",
    "History",
    "Machine",
    "ProblemResult",
    "Results",
    "Series",
    "Settings",
    "Work",
    "WorkloadResult",
    "load",
    "save",
]

VERSION = 1
MOST_RESULTS_BYTES = 64 << 20


class _Envelope(Struct):
    format: Literal["maskbench-results", "maskbench-history"]
    version: Annotated[int, Meta(ge=1)]


def save(path: Path, record: Results | History) -> None:
    write_whole(path, msgspec.json.encode(record) + b"\n")


def load(path: Path) -> Results | History:
    path = path / "results.json" if path.is_dir() else path
    data = read_bytes(path, MOST_RESULTS_BYTES)
    try:
        version = msgspec.json.decode(data, type=_Envelope).version
        if version <= VERSION:
            record: Results | History = msgspec.json.decode(data, type=Results | History)
            return record
    except msgspec.ValidationError as error:
        raise BadInput(f"{path} is not a maskbench results file: {error}") from None
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise BadInput(f"{path} is cut short or damaged: {error}") from None
    raise BadInput(f"{path} is in format version {version}, and this maskbench reads up to {VERSION}: upgrade it")
