"""The formats of results.json and history.json. docs/formats.md describes them.

They use no type from elsewhere, so no change to the harness can change a stored file by accident.
A released field never changes its meaning. A new field needs a default, or a new version and a migration.
"""

import json
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from maskbench.results.histories import Change, History, Series
from maskbench.results.migrations import migrate
from maskbench.results.privacy import for_publishing
from maskbench.results.races import (
    REACH_SECONDS,
    AnswerMap,
    Cell,
    Claim,
    Clock,
    EntrantResult,
    FalseTime,
    Growth,
    Machine,
    ProblemResult,
    Results,
    Sample,
    Settings,
    Threads,
    Work,
    WorkloadResult,
)
from maskbench.text.errors import BadInput
from maskbench.text.files import read_bytes, write_whole

__all__ = [
    "HISTORY_VERSION",
    "REACH_SECONDS",
    "RESULTS_VERSION",
    "AnswerMap",
    "Cell",
    "Change",
    "Claim",
    "Clock",
    "EntrantResult",
    "FalseTime",
    "Growth",
    "History",
    "Machine",
    "ProblemResult",
    "Results",
    "Sample",
    "Series",
    "Settings",
    "Threads",
    "Work",
    "WorkloadResult",
    "load",
    "save",
]

RESULTS_VERSION = 4
HISTORY_VERSION = 1
MOST_RESULTS_BYTES = 64 << 20


class _Envelope(Struct):
    format: Literal["maskbench-results", "maskbench-history"]
    version: Annotated[int, Meta(ge=1)]


def save(path: Path, record: Results | History) -> None:
    text = json.dumps(msgspec.to_builtins(for_publishing(record)), ensure_ascii=False, separators=(",", ":"))
    write_whole(path, text.encode(errors="replace") + b"\n")  # users' strings need not be valid Unicode


def load(path: Path) -> Results | History:
    path = path / "results.json" if path.is_dir() else path
    data = read_bytes(path, MOST_RESULTS_BYTES)
    try:
        envelope = msgspec.convert(stored := msgspec.json.decode(data), _Envelope)
        is_history = envelope.format == "maskbench-history"
        newest = HISTORY_VERSION if is_history else RESULTS_VERSION
        if envelope.version <= newest and is_history:
            return msgspec.convert(stored, History)
        if envelope.version <= newest:
            migrate(stored)
            return msgspec.convert(stored, Results, str_keys=True)
    except msgspec.ValidationError as error:
        raise BadInput(f"{path} is not a maskbench results file: {error}") from None
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise BadInput(f"{path} is cut short or damaged: {error}") from None
    raise BadInput(
        f"{path} is in format version {envelope.version}, and this maskbench reads up to {newest}: upgrade it"
    )
