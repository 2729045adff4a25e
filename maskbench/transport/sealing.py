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
from typing import Any, NamedTuple

from maskbench.contract.values import Args
from maskbench.drawing.recipes import Recipe
from maskbench.system.blame import error_text
from maskbench.system.pages import POPULATE_READ
from maskbench.text.describing import described
from maskbench.transport.answers import NotSent, as_json_value, plain_answer
from maskbench.transport.pickling import dumps, on_a_deep_stack
from maskbench.transport.portable import is_the_projects, portable_pickle
from maskbench.transport.sealed import ReturnedNone, Sealed, SealedArgs

_MOST_BYTES_IN_A_MESSAGE = 64 << 10  # about what a socket's buffer holds; a larger value goes by a file
_MOST_BYTES_SHOWN = 16 << 10  # a larger value is described in a few words, so that results stay small
_MOST_DEPTH_SHOWN = 8  # a value that nests deeper is no help to a reader
_ALIGNMENT = 64  # a cache line, as NumPy aligns its own arrays
LEAST_BYTES_TO_SHARE = 64 << 20  # a smaller value is copied, and so lies in memory just as the user's own would


class Packing(NamedTuple):
    """How a problem's answers travel. With types they become plain lists and numbers, and otherwise they are sealed."""

    values_folder: Path | None  # for large sealed values; None if the problem has types
    is_for_another_side: bool  # so that they must make sense without the project's classes


def _parts_of(value: Any, on_object: Callable[[Any], None] | None = None) -> list[memoryview]:
    """Return the value's pickle, and then the memory of each large array in it, which is not copied."""
    arrays: list[memoryview] = []

    def set_aside(buffer: pickle.PickleBuffer) -> bool:
        is_small = buffer.raw().nbytes < _MOST_BYTES_IN_A_MESSAGE
        arrays.extend([] if is_small else [buffer.raw()])
        return is_small

    return [memoryview(dumps(value, set_aside, on_object=on_object)), *arrays]


def _digest(parts: list[memoryview]) -> str:
    digest = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        digest.update(part)
    return digest.hexdigest()


def digest_of(value: Any) -> str:
    return _digest(_parts_of(value))


def seal(value: Any, values_folder: Path, each_shown: bool = False) -> Sealed:
    seen: set[bool] = set()
    parts = _parts_of(value, lambda each: seen.add(is_the_projects(each)))
    is_small = sum(part.nbytes for part in parts) <= _MOST_BYTES_SHOWN
    shown = [_shown(each, is_small) for each in value] if each_shown else _shown(value, is_small)
    return replace(_stored(parts, shown, values_folder), holds_the_projects=True in seen)


def _seal_for_either_side(value: Any, values_folder: Path) -> Sealed:
    sealed = seal(value, values_folder)
    if not sealed.holds_the_projects:
        return sealed
    pickled, layouts = on_a_deep_stack(portable_pickle, value)
    return replace(sealed, portable=_stored([memoryview(pickled)], sealed.shown, values_folder), layouts=layouts)


def _stored(parts: list[memoryview], shown: Any, values_folder: Path) -> Sealed:
    digest, lengths = _digest(parts), tuple(part.nbytes for part in parts)
    if sum(lengths) < _MOST_BYTES_IN_A_MESSAGE:
        return Sealed(digest, shown, bytes(parts[0]), lengths)
    if not (file := values_folder / digest).exists():
        with (unfinished := values_folder / f"{digest}.{os.getpid()}").open("wb") as writing:
            for start, part in zip(_starts(lengths), parts, strict=False):
                writing.seek(start)
                writing.write(part)
        unfinished.replace(file)
    return Sealed(digest, shown, file, lengths)


def seal_arguments(args: tuple[Any, ...], values_folder: Path, origin: Recipe | int) -> SealedArgs:
    sealed_args = SealedArgs(seal(args, values_folder, each_shown=True))
    sealed_args.origin = origin if sealed_args.sealed.holds_the_projects else None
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
    digest = digest_of(afterwards)
    if isinstance(given, SealedArgs) and digest == given.sealed.digest:
        return False
    return digest != digest_of(unseal(given, may_share=True))  # a copy need not pickle just as its original did


def identity_of(args: Args) -> str | bytes:
    """Return a key that two inputs share only if they are the same."""
    return args.sealed.digest if isinstance(args, SealedArgs) else dumps(args)


def pack_answer(answer: Any, payload: Any, afterwards: Args, packing: Packing) -> Any:
    """Return an answer as it travels to maskbench's process. `afterwards` are the arguments as the call left them."""
    if (values_folder := packing.values_folder) is None:
        return plain_answer(answer)
    seal_it = _seal_for_either_side if packing.is_for_another_side else seal
    try:
        if answer is not None:
            return seal_it(answer, values_folder)
        arguments = seal_it(afterwards[0] if len(afterwards) == 1 else afterwards, values_folder)
        return ReturnedNone(seal(None, values_folder), arguments, is_changed(payload, afterwards))
    except (OSError, MemoryError):
        raise
    except Exception as error:
        return NotSent(f"impossible to send back ({error_text(error)}): return something that can be pickled")
