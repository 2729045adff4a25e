"""Time the entrants that passed the check, and fill in the results."""
