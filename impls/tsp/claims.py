"""What tutorials say about the travelling salesman."""

from maskbench.contract import Claim

_BEATS = "Held-Karp's plain table, with no bound to prune it, beats a general solver (Google's CP-SAT) on a small tour"
CLAIMS = (
    Claim("A mask is faster than a frozenset as a key.", "faster", "dict_memo", "frozenset_cache"),
    Claim(f"{_BEATS} with random costs.", "faster", "cython_dense", "cp_sat", "random"),
    Claim(f"{_BEATS} in a plane.", "faster", "cython_dense", "cp_sat", "plane"),
    Claim(
        "In plain Python, Held-Karp's table beats branch and bound on a small tour.",
        "faster",
        "dense_array",
        "branch_and_bound",
        "random",
    ),
)
