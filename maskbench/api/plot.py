"""A plot of time against size, for a notebook or a file."""

import base64
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from maskbench.report.vega import converted
from maskbench.text.errors import BadInput
from maskbench.text.files import write_whole


class Plot:
    def __init__(self, spec: dict[str, Any]) -> None:
        self._spec = spec

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Save the plot as PNG or SVG, by the name's ending."""
        file = Path(path)
        if file.suffix.lower() not in (".png", ".svg"):
            raise BadInput(f"a plot is saved as .png or .svg, and {file.name} is neither")
        write_whole(file, self._png if file.suffix.lower() == ".png" else self._drawn("svg").encode())
        return file

    def _drawn(self, form: str) -> str:
        if not (pictures := converted(form, [self._spec])):
            raise RuntimeError("vl-convert, which draws the plots, cannot run here, as happens under a low ulimit -v")
        return str(pictures[0])

    @cached_property
    def _png(self) -> bytes:
        return base64.b64decode(self._drawn("png"))

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self._png, {"width": self._spec["width"]}

    def __repr__(self) -> str:
        return '<a plot of time against size: a notebook shows it, and .save("plot.png") writes it>'
