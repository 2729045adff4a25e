"""Keep a table's finished pieces, one small file each. docs/formats.md describes the format."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

from maskbench.contract import Piece
from maskbench.text.errors import BadInput
from maskbench.text.files import read_bytes, write_whole

VERSION = 1
_FORMAT = "maskbench-piece"
_MOST_PIECE_BYTES = 1 << 20


class Checkpoint:
    """The pieces of one table. Other tables may share the folder."""

    def __init__(self, folder: Path, problem: str, n: int) -> None:
        self._folder, self._problem, self._n = folder, problem, n
        folder.mkdir(parents=True, exist_ok=True)

    def _path(self, piece: Piece) -> Path:
        return self._folder / f"{'-'.join(map(str, (self._problem, self._n, *piece)))}.json"

    def _record(self, piece: Piece, values: list[int]) -> dict[str, object]:
        job = {"problem": self._problem, "n": self._n, "piece": list(piece)}
        record = {"format": _FORMAT, "version": VERSION, **job, "values": values}
        return {**record, "sha256": hashlib.sha256(json.dumps(record).encode()).hexdigest()}

    def save(self, piece: Piece, values: list[int]) -> None:
        write_whole(self._path(piece), json.dumps(self._record(piece, values)).encode() + b"\n")

    def load(self, piece: Piece, say: Callable[[str], None]) -> list[int] | None:
        path = self._path(piece)
        if not path.exists():
            return None
        try:
            found = json.loads(read_bytes(path, _MOST_PIECE_BYTES))
            newer = found["format"] == _FORMAT and found["version"] > VERSION
            values = [] if newer else [int(value) for value in found["values"]]
            if found == self._record(piece, values):
                return values
        except (ValueError, KeyError, TypeError, RecursionError, OverflowError):
            newer = False
        if newer:
            raise BadInput(f"{path} was written by a newer maskbench: upgrade this one")
        say(f"{path} is damaged or belongs to another job, so that piece will be computed again")
        return None
