"""The profilers' probes, which run in the entrant's worker."""
