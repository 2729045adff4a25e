"""Forks of one worker do not share a layout of memory, whose luck would tilt every set the same way."""

import subprocess
import sys

PRINT_AN_ADDRESS_IN_EACH_FORK = """
import os
from maskbench.worker.main import _fork

kept = list(range(10**6, 10**6 + 20_000))  # fills the gaps that importing left in the pools
for _ in range(30):
    if hasattr(_fork(), "answer"):
        print(id(len(kept) + 1) % 2**14, flush=True)
        os._exit(0)
"""


def test_a_new_integer_lies_elsewhere_in_each_fork():
    printed = subprocess.check_output([sys.executable, "-c", PRINT_AN_ADDRESS_IN_EACH_FORK], text=True).split()
    assert len(printed) == 30 and len(set(printed)) > 15
