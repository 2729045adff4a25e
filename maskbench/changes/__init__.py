"""What the gate and history share: a repository's jobs, and the ruling on each function against its earlier self."""
