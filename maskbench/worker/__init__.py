"""Runs one entrant in a supervised process of its own."""
