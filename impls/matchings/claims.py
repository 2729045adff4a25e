"""What tutorials say about counting matchings."""

from maskbench.contract import Claim

CLAIMS = (Claim("The row index is needed in the state.", "argument_too_little", "row_and_mask", "taken"),)
