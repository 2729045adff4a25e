"""Compare interchangeable implementations of bitmask dynamic programming.

The names in __all__ are the whole public Python interface.
"""

from impls.resources import OutOfRange
from maskbench.catalogue.solving import solver

__all__ = ["OutOfRange", "__version__", "solver"]
__version__ = "1.0.0"
