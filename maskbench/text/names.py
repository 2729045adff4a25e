"""Match a name that someone typed."""

import difflib
from collections.abc import Iterable

from maskbench.text.errors import BadInput


def match_name(asked: str, names: Iterable[str], kind: str) -> str:
    """Return the name meant, with - or _ and in either case."""
    known = {name.lower().replace("-", "_"): name for name in names}
    key = asked.lower().replace("-", "_")
    if key in known:
        return known[key]
    close = difflib.get_close_matches(key, known, n=1)
    hint = f"did you mean {known[close[0]]}?" if close else f"choose from {', '.join(known.values())}"
    raise BadInput(f"no {kind} is named {asked!r}: {hint}")
