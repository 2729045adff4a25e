"""Time a range of commits: our own variants through asv, or the functions of bench files in any repository."""
