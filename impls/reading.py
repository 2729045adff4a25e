"""The name that maskbench.contract.reading had in version 1.0."""

from maskbench.contract.reading import *  # noqa: F403
