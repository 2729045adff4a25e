"""Decide whether an entrant is right, and why it is not."""
