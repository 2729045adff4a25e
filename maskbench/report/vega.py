"""Run vl-convert, in processes of its own: its JavaScript engine aborts under a limit on address space.

As a script: vega.py runtime|svg|png FILE. The file holds JSON, which is replaced by the result.
"""

import base64
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple


class DrawnCharts(NamedTuple):
    runtime: str  # the script that draws charts in a browser
    svgs: list[str]


def draw(specs: list[dict[str, Any]]) -> DrawnCharts | None:
    """Draw the charts, or return None if vl-convert cannot run here."""
    from maskbench.system.tools import several_at_once

    runtime, svgs = several_at_once(lambda job: converted(job, specs), ("runtime", "svg"))
    return DrawnCharts(runtime, svgs) if runtime and svgs else None


def converted(job: str, specs: list[dict[str, Any]]) -> Any:
    """Return the runtime, or else a picture of each chart, with a PNG in base 64.

    Return None if vl-convert cannot run here.
    """
    from maskbench.system.tools import run_tool, scratch_folder

    with scratch_folder() as scratch:
        (file := scratch / job).write_text(json.dumps(specs))
        has_run, _ = run_tool([sys.executable, "-P", __file__, job, file], folder=scratch)
        return json.loads(file.read_text()) if has_run else None


def _convert(job: str, file: Path) -> None:
    import vl_convert

    if job == "runtime":
        result: Any = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    elif job == "png":
        pngs = (
            vl_convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[]) for spec in json.loads(file.read_text())
        )
        result = [base64.b64encode(png).decode() for png in pngs]
    else:
        result = [vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]) for spec in json.loads(file.read_text())]
    file.write_text(json.dumps(result))


if __name__ == "__main__":
    _convert(sys.argv[1], Path(sys.argv[2]))
