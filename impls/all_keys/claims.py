"""What tutorials say about searching with keys."""

from maskbench.contract import Claim

CLAIMS = (Claim("A mask is faster than a frozenset as a key.", "faster", "mask_search", "frozenset_search"),)
