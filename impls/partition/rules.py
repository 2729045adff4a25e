"""The guards that every variant starts with."""

from maskbench.contract.resources import OutOfRange

MOST_NUMBERS = 63


def settled(nums: list[int], k: int, most: float = MOST_NUMBERS) -> bool | None:
    """Return the answer if it needs no search. Otherwise k divides the sum, and every number fits in a subset."""
    total = sum(nums)
    if k > len(nums) or total % k or max(nums) * k > total:
        return False
    if k == 1 or total == 0:
        return True
    if len(nums) > most:
        raise OutOfRange(f"this solver searches at most {MOST_NUMBERS} numbers")
    return None


def word_target(nums: list[int], k: int) -> int:
    """Return each subset's sum, for a variant that adds in 64 bits."""
    if sum(nums) >= 2**63:
        raise OutOfRange("the sum of the numbers does not fit in 64 bits")
    return sum(nums) // k
