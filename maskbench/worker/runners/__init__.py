"""Load an entrant and call it. There is a runner for each kind of Runnable."""
