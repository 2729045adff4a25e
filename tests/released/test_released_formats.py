"""What users have stored: results, histories, checkpoints and asv's own results."""

import hashlib
import json
import shutil

from released import FIXTURES, HERE, ROOT, maskbench, printed, python, text_in

DISCOVER = """
import json
from asv_runner.discovery import disc_benchmarks
print(json.dumps({each.name: each.version for each in disc_benchmarks("benchmarks")}))
"""


def test_the_fixtures_are_as_released():
    files = [FIXTURES / "results-v1.json", FIXTURES / "history-v1.json", *sorted(FIXTURES.glob("checkpoint-v1/*"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
    assert digest == "e5467574d827b065b77d0258d2d312ee43f0111a18b14f1ddcf5384a11c0f843"


def test_results_and_history_of_version_1_are_drawn(tmp_path):
    printed("report", FIXTURES / "results-v1.json", FIXTURES / "history-v1.json", "--out", tmp_path)
    assert all((tmp_path / name).exists() for name in ("README.md", "index.html", "plots"))
    text = text_in(tmp_path)
    [problem] = json.loads((FIXTURES / "results-v1.json").read_text())["problems"]
    assert all(entrant["name"] in text for entrant in problem["entrants"])
    assert "Passing the memo by value" in text and "first player wins" in text
    assert "a_new_variant" in text and "Make lookup_table three times slower" in text


def test_a_results_file_is_drawn_in_its_own_folder_and_left_as_it_is(tmp_path):
    stored = shutil.copy(FIXTURES / "results-v1.json", tmp_path / "results.json")
    printed("report", stored)
    assert (tmp_path / "index.html").exists() and stored.read_bytes() == (FIXTURES / "results-v1.json").read_bytes()


def test_checkpoints_of_version_1_are_resumed(tmp_path):
    kept = shutil.copytree(FIXTURES / "checkpoint-v1", tmp_path / "kept")
    before = {path: path.stat().st_mtime_ns for path in kept.iterdir()}
    for problem, n in (("kings", 7), ("can-i-win", 3)):
        assert printed("table", problem, n, "--checkpoint", kept) == printed("table", problem, n)
    assert {path: path.stat().st_mtime_ns for path in kept.iterdir()} == before


def test_a_newer_version_is_refused(tmp_path):
    for name in ("results-v1.json", "history-v1.json"):
        (tmp_path / name).write_text(json.dumps({**json.loads((FIXTURES / name).read_text()), "version": 999}))
        done = maskbench("report", tmp_path / name, "--out", tmp_path / "out")
        assert done.returncode == 2 and "999" in done.stderr


def test_asv_benchmarks_keep_their_names_and_versions():
    found = json.loads(python("-c", DISCOVER, cwd=ROOT).stdout)
    assert json.loads((HERE / "asv-versions.json").read_text()).items() <= found.items()
