"""The words that a section uses and a newcomer may not know, explained near its top."""

import re
from collections.abc import Iterator

from maskbench.report.document import Section, Step, Table, Text

_MEANINGS = {  # by a pattern for the start of the word
    "variant": "A variant is one of several programs for the same problem.",
    "workload": "A workload is a family of inputs.",
    "plain Python": "Plain Python uses the standard library alone.",
    "judge": "The judge is the site that sets the problem, such as LeetCode.",
    "reference": "The reference is a slow solution that is plainly right.",
    "mask": "A mask is a set, held as the bits of one number.",
    "memo(?!ry)": "A memo stores answers that have been worked out.",
    "kernel": "A tuned kernel is C++ that uses vector instructions and every core.",
    "backend": "A backend is what runs the code.",
}


def terms_in(section: Section) -> Text:
    used = " ".join(_texts(section))
    return Text(" ".join(meaning for term, meaning in _MEANINGS.items() if re.search(rf"\b{term}", used)), "note")


def _texts(section: Section) -> Iterator[str]:
    for block in section.blocks():
        if isinstance(block, Text | Step):
            yield block.text
        elif isinstance(block, Table):
            yield from (block.caption, *block.columns, *(cell for row in block.rows for cell in row.cells[1:]))
