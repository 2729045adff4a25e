"""The name that maskbench.contract had in version 1.0."""

from maskbench.contract import *  # noqa: F403
