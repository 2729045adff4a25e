"""What tutorials say about Can I Win."""

from maskbench.contract import Claim

CLAIMS = (
    Claim(
        "Alpha-beta with set copies times out inside the judge's limits, and the bitmask memo does not.",
        "times_out",
        "cython_alpha_beta",
        "cython_unordered_map",
    ),
    Claim("unordered_map is faster than map.", "faster", "cython_unordered_map", "cython_ordered_map"),
    Claim("unordered_map takes more memory than map.", "more_memory", "cython_unordered_map", "cython_ordered_map"),
    Claim(
        "Passing the memo by value makes the memoised solution time out.",
        "times_out",
        "cython_pass_by_copy",
        "cython_unordered_map",
    ),
    Claim("The memo needs a table per remaining goal.", "argument_too_little", "dicts_per_goal", "unused"),
)
