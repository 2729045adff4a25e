"""Ask SymPy for the permanent.

A general library of symbolic mathematics, which applies Ryser's formula to its own number objects: the outside peer.

Technique: inclusion and exclusion
Backend: python
Time: O(n^2 2^n)
Memory: O(n 2^n)
Comfortable size: 10
Requires: sympy
"""

from sympy import Matrix

from maskbench.contract.resources import require_memory


def solve(matrix: list[list[int]]) -> int:
    require_memory(200 << len(matrix))  # it lists every set of columns first
    return int(Matrix(matrix).per())
