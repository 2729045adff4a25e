"""A problem as the stages of a run use it: what its author declared, and what loading it added."""
