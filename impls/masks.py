"""The name that maskbench.contract.masks had in version 1.0."""

from maskbench.contract.masks import *  # noqa: F403
