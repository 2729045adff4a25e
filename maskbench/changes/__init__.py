"""Rule on a change to the code: the gate for the working tree, and history for a range of commits."""

USUAL_FACTOR = 1.2  # the slowdown that a gate allows, and the least step that history marks
