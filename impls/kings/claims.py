"""What tutorials say about the kings count."""

from maskbench.contract import Claim

CLAIMS = (
    Claim("State compression still grows exponentially.", "exponential", "transition_graph"),
    Claim(
        "Working out the transition graph once speeds up the kings count.", "faster", "cython_graph", "cython_row_pairs"
    ),
)
