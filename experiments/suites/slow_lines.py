"""Plant slowdowns in real libraries, and count how often the gate names the slow line first.

Run it with a folder that holds a clone of each library in slowdowns.toml: python slow_lines.py FOLDER [NUMBER...]
"""

import json
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

from planting import GATE, clone_of


def edit(file: Path, edits: list[list[Any]]) -> None:
    lines = file.read_text().split("\n")
    for number, *texts in edits:
        line = lines[number - 1]
        if len(texts) == 1:
            lines[number - 1] = f"{line[: len(line) - len(line.lstrip())]}{texts[0]}\n{line}"
        else:
            assert texts[0] in line, line
            lines[number - 1] = line.replace(*texts)
    file.write_text("\n".join(lines))


def is_named_first(folder: Path, library: str, slowdown: dict[str, Any]) -> bool:
    """Gate one slowdown, and print what was said."""
    with clone_of(folder, library) as clone:
        edit(clone / slowdown["file"], slowdown["edits"])
        done = subprocess.run([*GATE, "--only", slowdown["benchmark"]], cwd=clone, capture_output=True, text=True)
    rows = json.loads(done.stdout)["rulings"]
    row = next((row for row in rows if row["lines"] is not None), rows[0])
    print(f"{row['ruling']}, {row['ratio'] or 0:.2f} times")
    for line in row["lines"] or []:
        print(
            f"    {line['file']}:{line['number']}, {line['share']:.0%}, changed: {line['is_changed']}; {line['cause']}"
        )
    expected = slowdown["file"], slowdown.get("slow", slowdown["edits"][0][0])
    return [(line["file"], line["number"]) for line in row["lines"] or []][:1] == [expected]


if __name__ == "__main__":
    listed = tomllib.loads(Path(__file__).with_name("slowdowns.toml").read_text())
    results = []
    slowdowns = [(library, slowdown) for library in listed for slowdown in listed[library]]
    for number, (name, each) in enumerate(slowdowns, 1):
        if str(number) in sys.argv[2:] or not sys.argv[2:]:
            print(f"{number}. {name}: ", end="")
            results.append(is_named_first(Path(sys.argv[1]), name, each))
            print(f"    {'first' if results[-1] else 'MISSED'}", flush=True)
    print(f"The slow line came first in {sum(results)} of {len(results)}.")
