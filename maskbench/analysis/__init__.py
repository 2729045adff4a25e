"""Statistics, rankings and rulings on claims, from results alone."""

USUAL_FACTOR = 1.2  # the slowdown that a gate allows, and the least step that history marks
