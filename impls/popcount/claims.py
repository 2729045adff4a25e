"""What tutorials say about counting bits."""

from maskbench.contract import Claim

CLAIMS = tuple(
    Claim(
        f"x & (x - 1) beats testing every bit, on {workload} words.",
        "faster",
        "clear_lowest",
        "test_each_bit",
        workload,
    )
    for workload in ("sparse", "dense")
)
