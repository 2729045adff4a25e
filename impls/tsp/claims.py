"""What tutorials say about the travelling salesman."""

from maskbench.contract import Claim

_FASTEST = "Held-Karp is the fastest exact way to solve a small tour"
CLAIMS = (
    Claim("A mask is faster than a frozenset as a key.", "faster", "dict_memo", "frozenset_cache"),
    Claim(f"{_FASTEST} with random costs.", "faster", "cython_dense", "cp_sat", "random"),
    Claim(f"{_FASTEST} in a plane.", "faster", "cython_dense", "cp_sat", "plane"),
    Claim(f"{_FASTEST} in plain Python.", "faster", "dense_array", "branch_and_bound", "random"),
)
