"""What tutorials say about partitions."""

from maskbench.contract import Claim

CLAIMS = (
    Claim("Pruned backtracking beats the table.", "faster", "pruned_backtracking", "dense_array", "typical"),
    Claim(
        "Pruned backtracking beats the table on hard inputs too.",
        "faster",
        "pruned_backtracking",
        "dense_array",
        "hard",
    ),
)
