"""The asv and pytest suites that people already have. A suite is one job, and each benchmark a function in it."""
