"""The lines that account for what a change added."""

import json
from collections import Counter

import pytest
from projects import BENCH, BENCH_FILE, LIBRARY, Project, body

from maskbench.changes.added_costs import _added_costs, _Version
from maskbench.changes.diffs import Diff

OLD = "seen = set()\nfor item in items:\n    check(item)\n    item in seen\ndef check(item):\n    work()"


def added(tmp_path, new_text, old, new):
    """Each side is a list of stacks of line numbers with their seconds, and then the runs by line."""
    for name, text in (("old", OLD), ("new", new_text)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.py").write_text(text)
    diff = Diff(tmp_path / "old", tmp_path / "new")

    def version(stacks, runs, match):
        stacks = [([("a.py", line) for line in stack], seconds) for stack, seconds in stacks]
        return _Version(stacks, Counter({("a.py", line): count for line, count in runs.items()}), match, 0.001)

    lines = _added_costs(version(*old, diff.of_old), version(*new, diff.of_new), diff, 1, False)
    return [(line.number, line.is_changed, line.share, line.cause) for line in lines]


BEFORE = [((4,), 1), ((6, 3), 1)], {1: 1, 3: 9, 4: 9, 6: 9}


@pytest.mark.parametrize(
    ("new_text", "after", "expected"),
    [
        (
            "# It has moved.\n" + OLD.replace("set()", "[]"),
            ([((5,), 5), ((7, 4), 1)], {2: 1, 4: 9, 5: 9, 7: 9}),
            (5, False, 1, "each run costs 5 times as much"),
        ),
        (
            OLD.replace("    check", "    check(0)\n    check"),
            ([((5,), 1), ((7, 3), 1), ((7, 4), 1)], {1: 1, 3: 9, 4: 9, 5: 9, 7: 18}),
            (3, True, 1, "it is new"),
        ),
        (
            OLD.replace("in items", "in 3 * items").replace("item in seen", "pass"),
            ([((6, 3), 3)], {1: 1, 3: 27, 6: 27}),
            (6, False, 1, "it runs 3 times as often"),
        ),
    ],
    ids=["a set became a list", "a new call of old code", "a longer loop"],
)
def test_the_line_and_the_cause(tmp_path, new_text, after, expected):
    assert added(tmp_path, new_text, BEFORE, after) == [expected]


def test_the_gate_names_the_line(tmp_path):
    others = "def held(items):\n    return len(items)\n"
    bench = BENCH.replace("import total", "import total, held").replace("[total]", "[total, held]")
    project = Project(tmp_path, {LIBRARY: body("return sum(items)") + others, BENCH_FILE: bench})
    slower = body("sum(range(20_000))", "return sum(items)")
    project.edit({LIBRARY: slower + others.replace("    return", "    bytearray(b'x') * (40 << 20)\n    return")})
    rows = json.loads(project.run("gate", "--json", "--factor", 3).stdout)["rulings"]
    first = {row["function"]: row["lines"][0] for row in rows if row["lines"]}
    assert [(line["file"], line["text"], line["is_changed"]) for line in first.values()] == [
        (LIBRARY, "sum(range(20_000))", True),
        (LIBRARY, "bytearray(b'x') * (40 << 20)", True),
    ]
