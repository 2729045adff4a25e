"""Everything here runs in a worker: the process of one entrant, or of one problem's own code."""
