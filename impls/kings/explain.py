"""One of the placements, or the reason that there is none."""

from collections.abc import Iterator
from itertools import islice, product

from .rules import most_kings


def explain(n: int, k: int) -> Iterator[str]:
    if k > most_kings(n):
        yield f"{most_kings(n)} squares of 2 x 2 cover the board, and each holds at most one king."
    elif k == 0:
        yield "The one placement is the empty board."
    else:
        kings = set(islice(product(range(0, n, 2), repeat=2), k))
        assert len(kings) == k
        assert all(a == b or max(abs(a[0] - b[0]), abs(a[1] - b[1])) > 1 for a in kings for b in kings)
        yield "One of the placements:"
        yield from (" ".join("K" if (row, column) in kings else "." for column in range(n)) for row in range(n))
