"""The check and the race for Python functions, and their results as an object."""
