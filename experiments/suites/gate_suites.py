"""Gate the suites of real libraries: whole after a comment, and in part after a slowdown and a wrong answer.

Run it with a folder that holds a clone of each library in libraries.toml, and with what their suites need installed:
python gate_suites.py FOLDER [LIBRARY...]
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from planting import COMMENT, GATE, LIBRARIES, SLOWDOWN, clone_of, plant, wrong_answer


def rulings_after(folder: Path, name: str, change: dict[str, str], line: str) -> list[dict[str, Any]]:
    """Gate a change, and print the status and whatever did not pass."""
    with clone_of(folder, name) as clone:
        plant(clone, change["place"], line)
        start, only = time.monotonic(), ["--only", change["only"]] if "only" in change else []
        done = subprocess.run([*GATE, *only], cwd=clone, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    rows: list[dict[str, Any]] = json.loads(done.stdout)["rulings"]
    count = len({row["function"] for row in rows})
    print(f"  status {done.returncode}, for {count} benchmarks in {time.monotonic() - start:.0f} s")
    for row in (row for row in rows if row["status"]):
        detail = f"{row['measure']} {row['ratio']:.2f}" if row["ratio"] else row["reason"][:200]
        print(f"    {row['function']}: {row['ruling']}, {detail}")
    return rows


def try_library(folder: Path, name: str) -> None:
    slow, wrong = LIBRARIES[name]["slow"], LIBRARIES[name]["wrong"]
    print(f"{name}, a comment")
    rows = rulings_after(folder, name, {"place": slow["place"]}, COMMENT)
    ran = {row["function"] for row in rows if row["ratio"]}
    checked = {row["function"] for row in rows if row["ratio"] and row["compared"]}
    print(f"  {len(ran)} ran, and {len(checked)} were checked")
    for row in (row for row in rows if row["function"] not in checked and not row["status"]):
        print(f"    {row['function']}: {'not checked' if row['ratio'] else row['ruling']}. {row['reason'] or ''}")
    print(f"{name}, {slow['place']} made 1.5 times as slow")
    rulings_after(folder, name, slow, SLOWDOWN)
    print(f"{name}, {wrong['place']} made wrong")
    rulings_after(folder, name, wrong, wrong_answer(wrong["answer"]))


if __name__ == "__main__":
    for library in sys.argv[2:] or LIBRARIES:
        try_library(Path(sys.argv[1]), library)
