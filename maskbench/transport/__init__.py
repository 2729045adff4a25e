"""Carry values and functions between processes. Any process may use this."""
