"""The guards that every variant starts with."""

from math import comb

from maskbench.contract.resources import OutOfRange, require_memory


def settled(max_choosable: int, desired_total: int, most: int = 63) -> bool | None:
    """Return the answer if it needs no search. A search over more than `most` numbers is refused."""
    if max_choosable >= desired_total:
        return True
    if max_choosable * (max_choosable + 1) // 2 < desired_total:
        return False
    if max_choosable > most:
        raise OutOfRange(f"this solver searches at most {most} numbers")
    return None


def require_room_for_memo(max_choosable: int, desired_total: int, bytes_per_position: int) -> None:
    """Refuse a search whose memo might not fit: it can hold any set of numbers that stays below the total."""
    if max_choosable > 20:
        sizes = [size for size in range(max_choosable + 1) if size * (size + 1) // 2 < desired_total]
        require_memory(bytes_per_position * sum(comb(max_choosable, size) for size in sizes))
