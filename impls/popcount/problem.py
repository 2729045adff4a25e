"""Counting the set bits of 64-bit words."""

import random
from collections.abc import Iterator
from itertools import islice, product

from maskbench.contract import Args, Integer, Judge, ListOf, Method, Parameter, Problem, workloads_from
from maskbench.contract.resources import WORD_MAX

from .workloads import WORKLOADS, dense, sparse

# LeetCode 191 asks about one word at a time.
HAMMING_WEIGHT = Method(
    "hammingWeight",
    (Parameter("n", Integer(0, WORD_MAX)),),
    calls=lambda words: [(word,) for word in words],
    combine=sum,
    allows=lambda words: all(1 <= word < 2**31 for word in words),
)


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


def generate(count: int, rng: random.Random) -> Args:
    bits = rng.choice((31, 64))
    if count > 5 and rng.randrange(3) == 0:  # words of every width, beside a power of two, where floats round
        return ([max(1, 2 ** rng.randrange(bits) + rng.randint(-1, 1)) for _ in range(count)],)
    return ([rng.randrange(1, 2**bits) for _ in range(count)],)


PROBLEM = Problem(
    title="Bit counting",
    statement="How many bits are set in a list of unsigned 64-bit words, all added up?",
    parameters=(Parameter("words", ListOf(Integer(0, WORD_MAX)), aliases=("n", "word")),),
    answer=Integer(),
    example=(([11, 255],), 11),
    reference=lambda words: sum(f"{word:b}".count("1") for word in words),
    small_inputs=small_inputs,
    edge_cases=lambda: [(([],), 0), (([0] * 100,), 0), (([WORD_MAX] * 1100,), 64 * 1100)],
    edge_name=edge_name,
    larger_inputs=larger_inputs,
    generate=generate,
    size_name="words",
    workloads=workloads_from(WORKLOADS),
    story=("test_each_bit", "bit_count", "cython_instruction", "cython_carry_save"),
    defaults=("cython_carry_save",),
    judge=Judge(
        other_methods=(HAMMING_WEIGHT,),
        inputs=lambda: [*small_inputs(), *islice(larger_inputs(), 11)],
        quick_sizes=range(1, 6),
        hardest=lambda: [(sparse(100_000),), (dense(100_000),)],
        as_stdin=lambda words: f"{len(words)}\n{' '.join(map(str, words))}\n",
    ),
)
