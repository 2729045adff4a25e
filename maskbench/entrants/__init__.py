"""Say what an entrant is, how it is treated, and how it is run."""
