"""Start workers, ask things of them and hold them to their limits. All of this runs in maskbench's own process."""
