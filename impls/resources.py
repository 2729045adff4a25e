"""The name that maskbench.contract.resources had in version 1.0."""

from maskbench.contract.resources import *  # noqa: F403
from maskbench.text.wording import format_bytes as format_bytes
