"""Counting the set bits of 64-bit words."""

import random
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from maskbench.contract import Args, Judge, Parameter, Problem, Workload
from maskbench.contract.reading import after_name, as_list, excerpt, fields, natural, parse_natural
from maskbench.contract.resources import WORD_MAX

from .workloads import WORKLOADS, as_arrays, dense, sparse

WORDS = Parameter(
    "words", "vector<uint64_t>", ("n", "word"), ("list[int]", "NDArray[np.uint64]", "const uint64_t[::1]")
)
MOST_WORDS_AS_TEXT = 2_000_000


def _word(name: str, value: Any) -> int:
    word = natural(name, value)
    if word > WORD_MAX:
        raise ValueError(f"{name} is {excerpt(word)}, which does not fit in 64 bits")
    return word


def validate(words: Any) -> Args:
    words = as_list("words", words)
    if set(map(type, words)) == {int} and min(words) >= 0 and max(words) <= WORD_MAX:
        return (words,)
    return ([_word(f"word {number}", word) for number, word in enumerate(words, 1)],)


def parse(text: str) -> Args:
    """Words in decimal, 0x or 0b, bare or in one pair of brackets."""
    first_line, text = after_name(text, WORDS)
    if text.lstrip().startswith("[") and text.rstrip().endswith("]"):
        text = text.rstrip()[:-1].replace("[", " ", 1)
    if len(text.replace(",", " ").replace(";", " ").split(None, MOST_WORDS_AS_TEXT)) > MOST_WORDS_AS_TEXT:
        raise ValueError(f"there are more than {MOST_WORDS_AS_TEXT:,} words")
    words = []
    for line, token in fields(text, first_line):
        name = f"line {line}: a word"
        words.append(_word(name, parse_natural(name, token)))
    if not words and text.strip():
        raise ValueError("the input is empty: expected words")
    return (words,)


def small_inputs() -> Iterator[Args]:
    yield from (([word],) for word in range(256))
    for bit in range(8, 65):
        yield from (([word],) for word in (2**bit - 1, 2**bit, 2**bit + 1) if word <= WORD_MAX)
    yield from ((list(pair),) for pair in product((0, 1, 6, 2**32, 2**63, WORD_MAX), repeat=2))


def edge_name(words: list[int]) -> str | None:
    if not any(words):
        return "a word of 0" if words else "no words at all"
    if max(words) >= 2**63:
        return "a word with its top bit set"
    return "a word of more than 32 bits" if max(words) >= 2**32 else None


def larger_inputs() -> Iterator[Args]:
    rng = random.Random(191)
    # Lengths on both sides of what a vector loop takes at once.
    yield from (([rng.getrandbits(64) for _ in range(count)],) for count in (*range(3, 10), 31, 32, 33, 1000))
    yield from ((sparse(20_001),), (dense(20_001),))


PROBLEM = Problem(
    title="Bit counting",
    statement="How many bits are set in a list of unsigned 64-bit words, all added up?",
    parameters=(WORDS,),
    answer_type=int,
    validate=validate,
    parse=parse,
    oracle=lambda words: sum(f"{word:b}".count("1") for word in words),
    small_inputs=small_inputs,
    edge_cases=lambda: [(([],), 0), (([0] * 100,), 0), (([WORD_MAX] * 1100,), 64 * 1100)],
    edge_name=edge_name,
    larger_inputs=larger_inputs,
    size_name="words",
    size_of=len,
    growth="power",
    workloads={name: Workload(**fields) for name, fields in WORKLOADS.items()},
    defaults=("cython_instruction",),
    order=lambda words: (len(words), words),
    as_arrays=as_arrays,
    judge=Judge(
        per_item=("hammingWeight", 2**31 - 1),  # LeetCode 191
        allows=lambda words: True,
        inputs=lambda: [*small_inputs(), *islice(larger_inputs(), 11)],
        hardest=lambda: [(sparse(100_000),), (dense(100_000),)],
        as_stdin=lambda words: f"{len(words)}\n{' '.join(map(str, words))}\n",
    ),
)
