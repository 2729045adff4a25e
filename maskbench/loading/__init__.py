"""Run a problem's file, and turn what it defines into a LoadedProblem."""
