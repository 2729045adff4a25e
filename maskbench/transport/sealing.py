"""Seal any Python value for the journey between processes, and open it again. A large one is written to a file once."""

import hashlib
import io
import mmap
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from maskbench.contract.jobs import split_keywords
from maskbench.contract.values import Args
from maskbench.drawing.recipes import Recipe
from maskbench.system.pages import POPULATE_READ
from maskbench.text.describing import as_python, described
from maskbench.transport.answers import as_json_value
from maskbench.transport.layouts import layouts_in
from maskbench.transport.pickling import dumps, on_a_deep_stack
from maskbench.transport.portable import is_the_projects, portable_pickle
from maskbench.transport.sealed import Origin, Sealed, SealedArgs

_MOST_BYTES_IN_A_MESSAGE = 64 << 10  # about what a socket's buffer holds; a larger value goes by a file
_MOST_BYTES_SHOWN = 16 << 10  # a larger value is described in a few words, so that results stay small
_MOST_DEPTH_SHOWN = 8  # a value that nests deeper is no help to a reader
_SEEDS_AT_A_SIZE = 1000  # more than any size has listed cases
_ALIGNMENT = 64  # a cache line, as NumPy aligns its own arrays
LEAST_BYTES_TO_SHARE = 64 << 20  # a smaller value is copied, and so lies in memory just as the user's own would


def _parts_of(value: Any, are_arguments: bool, on_object: Callable[[Any], None] | None = None) -> list[memoryview]:
    """Return the value's pickle, and then the memory of each large array in it, which is not copied."""
    arrays: list[memoryview] = []

    def set_aside(buffer: pickle.PickleBuffer) -> bool:
        is_small = buffer.raw().nbytes < _MOST_BYTES_IN_A_MESSAGE
        arrays.extend([] if is_small else [buffer.raw()])
        return is_small

    return [memoryview(dumps(value, set_aside, on_object, layouts_in(value) if are_arguments else {})), *arrays]


def _digest(parts: list[memoryview]) -> str:
    digest = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        digest.update(part)
    return digest.hexdigest()


def _seal(value: Any, values_folder: Path, are_arguments: bool) -> Sealed:
    seen: set[bool] = set()
    parts = _parts_of(value, are_arguments, lambda each: seen.add(is_the_projects(each)))
    is_small = sum(part.nbytes for part in parts) <= _MOST_BYTES_SHOWN
    if are_arguments:
        positional, keywords = split_keywords(value)
        written = (*map(as_python, positional), *(f"{name}={as_python(each)}" for name, each in keywords.items()))
        shown, text = [_shown(each, is_small) for each in value], f"({', '.join(written)})"
    else:
        shown, text = _shown(value, is_small), as_python(value)
    return replace(_stored(parts, shown, text, values_folder), holds_the_projects=True in seen)


def seal_answer(value: Any, values_folder: Path, is_for_another_side: bool = False) -> Sealed:
    """Seal a value. One for another side of a gate must make sense without the project's classes too."""
    sealed = _seal(value, values_folder, are_arguments=False)
    if not (is_for_another_side and sealed.holds_the_projects):
        return sealed
    pickled, layouts = on_a_deep_stack(portable_pickle, value)
    return replace(sealed, portable=_stored([memoryview(pickled)], None, "", values_folder), layouts=layouts)


def _stored(parts: list[memoryview], shown: Any, text: str, values_folder: Path) -> Sealed:
    digest, lengths = _digest(parts), tuple(part.nbytes for part in parts)
    if sum(lengths) < _MOST_BYTES_IN_A_MESSAGE:
        return Sealed(digest, shown, text, bytes(parts[0]), lengths)
    if not (file := values_folder / digest).exists():
        with (unfinished := values_folder / f"{digest}.{os.getpid()}").open("wb") as writing:
            for start, part in zip(_starts(lengths), parts, strict=False):
                writing.seek(start)
                writing.write(part)
        unfinished.replace(file)
    return Sealed(digest, shown, text, file, lengths)


def seal_arguments(args: tuple[Any, ...], values_folder: Path, origin: Origin) -> SealedArgs:
    sealed_args = SealedArgs(_seal(args, values_folder, are_arguments=True))
    sealed_args.origin = origin if sealed_args.sealed.holds_the_projects else None
    if isinstance(origin, Recipe):
        sealed_args.seed = (origin.size * _SEEDS_AT_A_SIZE + origin.seed) % 2**32
    return sealed_args


def _starts(lengths: tuple[int, ...]) -> list[int]:
    return list(accumulate((length + -length % _ALIGNMENT for length in lengths), initial=0))


def _shown(value: Any, is_small: bool) -> Any:
    return as_json_value(value) if is_small and _is_plain(value, _MOST_DEPTH_SHOWN) else described(value)


def _is_plain(value: Any, depth: int) -> bool:
    if type(value) in (list, tuple):
        return depth > 0 and all(_is_plain(item, depth - 1) for item in value)
    if type(value).__module__ == "numpy" and hasattr(value, "dtype"):
        return value.dtype.kind in "biufU" and (value.size > 0 or value.ndim == 1) and value.itemsize != 16
    return type(value) in (bool, float, str, type(None)) or (type(value) is int and value.bit_length() < 10_000)


def unseal(value: Any, may_share: bool = False) -> Any:
    """Return a new copy of a sealed value.

    With `may_share`, the memory of huge arrays is shared among processes until it is changed.
    """
    sealed = value.sealed if isinstance(value, SealedArgs) else value
    if not isinstance(sealed, Sealed):
        return value
    if isinstance(sealed.stored, bytes):
        return pickle.loads(sealed.stored)
    with sealed.stored.open("rb") as file:
        if may_share and sum(sealed.lengths) >= LEAST_BYTES_TO_SHARE:
            whole = memoryview(mapped := mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
            with suppress(OSError):
                mapped.madvise(POPULATE_READ)
            parts = [
                whole[start : start + n] for start, n in zip(_starts(sealed.lengths), sealed.lengths, strict=False)
            ]
            return pickle.loads(parts[0], buffers=parts[1:])
        data = file.read(sealed.lengths[0])
        places = zip(_starts(sealed.lengths)[1:], sealed.lengths[1:], strict=False)
        return pickle.loads(data, buffers=[_read_array(file, *place) for place in places])


def _read_array(file: io.BufferedReader, start: int, length: int) -> Any:
    import numpy as np  # whose memory has large pages, as an array made in the usual way has

    file.seek(start)
    file.readinto((array := np.empty(length, np.uint8)).data)
    return array


def is_changed(given: Any, afterwards: Any) -> bool:
    """Return whether a call has changed the arguments that were opened from `given`."""
    digest = _digest(_parts_of(afterwards, are_arguments=True))
    if isinstance(given, SealedArgs) and digest == given.sealed.digest:
        return False
    # A copy need not pickle just as its original did.
    return digest != _digest(_parts_of(unseal(given, may_share=True), are_arguments=True))


def discard(args: Args) -> None:
    """Delete the file of a large input that will not be used again."""
    if isinstance(args, SealedArgs) and isinstance(args.sealed.stored, Path):
        args.sealed.stored.unlink(missing_ok=True)


def identity_of(args: Args) -> str | bytes:
    """Return a key that two inputs share only if they are the same."""
    return args.sealed.digest if isinstance(args, SealedArgs) else dumps(args)
