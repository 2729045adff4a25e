"""What users have stored: results, histories, checkpoints and asv's own results."""

import hashlib
import json
import shutil

from released import FIXTURES, ROOT, maskbench, printed, printed_json, python, text_in, words_history

import maskbench as package

STORED = FIXTURES / "1.2.0"  # each format as that version wrote it
ROW_KEYS = ["problem", "workload", "size", "name", "status", "seconds", "ratio", "low", "high", "memory"]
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


def test_results_of_version_2(tmp_path):
    stored = FIXTURES / "results-v2.json"
    digest = hashlib.sha256(stored.read_bytes()).hexdigest()
    assert digest == "577d6404b028282846d83a8e9378f1662afeea7cbd307b2c91b7f683c2cf0325"
    printed("report", stored, "--out", tmp_path)
    [problem] = json.loads(stored.read_text())["problems"]
    assert all(entrant["name"] in text_in(tmp_path) for entrant in problem["entrants"])
    rows = printed_json("report", stored, "--json")
    cells = {(each["name"], cell["entrant"], cell["size"]) for each in problem["workloads"] for cell in each["cells"]}
    assert cells <= {(row["workload"], row["name"], row["size"]) for row in rows}
    assert set(ROW_KEYS) <= set(rows[0])
    header = printed("report", stored, FIXTURES / "results-v1.json", "--csv").splitlines()[0]
    assert {*ROW_KEYS, "run"} <= set(header.split(","))


def test_the_fixtures_of_1_2_0_are_as_written():
    files = sorted(file for file in STORED.rglob("*") if file.is_file())
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    assert digest == "7e581ec3bac7b669fcc6f7c532c193f448d7c67f9f8284c115cabf2623b053b8"


def test_results_open_whole():
    [problem] = json.loads((STORED / "results.json").read_text())["problems"]
    cells = {(each["name"], cell["entrant"], cell["size"]) for each in problem["workloads"] for cell in each["cells"]}
    rows = printed_json("report", STORED / "results.json", "--json")
    assert cells <= {(row["workload"], row["name"], row["size"]) for row in rows}
    assert {row["status"] for row in rows if row["name"] == "wrong.py"} == {"wrong"}
    result = package.load(STORED / "results.json")
    assert result.versus("mine.py", "bit_count").ruling == "slower"
    assert "int.bit_count" in result.why("bit_count").lines[0].text


def test_results_and_a_history_are_drawn(tmp_path):
    printed("report", STORED / "results.json", STORED / "history.json", "--out", tmp_path)
    text = text_in(tmp_path)
    assert all(words in text for words in ("mine.py", "count_words", "Slow it", "7.87 times slower", "nonesuch"))


def test_a_checkpoint_is_resumed(tmp_path):
    kept = shutil.copytree(STORED / "checkpoint", tmp_path / "kept")
    before = {path: path.stat().st_mtime_ns for path in kept.iterdir()}
    assert printed("table", "kings", 5, "--checkpoint", kept).endswith("8,27\n9,1\n")
    assert printed("table", "can-i-win", 2, "--checkpoint", kept).endswith("3,false\n")
    assert {path: path.stat().st_mtime_ns for path in kept.iterdir()} == before


def test_a_saved_case_is_read_back(tmp_path):
    (tmp_path / "wrong.py").write_text("def solve(words): return len(words)")
    done = maskbench("check", "popcount", "wrong.py", "--cases", STORED / "saved", "--json", cwd=tmp_path)
    [row] = json.loads(done.stdout)
    assert [row[key] for key in ("input", "expected", "got")] == [[[0]], 0, 1]


def test_asv_results_of_our_variants_keep_their_names_and_versions():
    stored = json.loads((STORED / "asv-results/benchmarks.json").read_text())
    found = json.loads(python("-c", DISCOVER, cwd=ROOT).stdout)
    changed = [name for name in stored if name != "version" and found[name] != stored[name]["version"]]
    assert changed and all(name.startswith("kings.graphillion.time_") for name in changed)


def test_asv_results_of_a_bench_file_stay_in_its_site(tmp_path):
    words_history(repository := tmp_path / "words")
    shutil.copytree(STORED / "asv-results-of-a-bench-file", repository / ".git/maskbench/asv-results")
    printed("history", "HEAD~3", "bench/words.py", cwd=repository, HOME=str(tmp_path))
    [run] = repository.glob("reports/runs/*/")
    [series] = json.loads((run / "history.json").read_text())["series"]
    assert (series["variant"], series["size"], len(series["seconds"])) == ("count_words", 10_000, 1)
    graphs = (json.loads(file.read_text()) for file in run.glob("asv/graphs/**/*.track_seconds.json"))
    assert {0.00027838539150695747, 0.002189647515043741} <= {point[1] for graph in graphs for point in graph}
    assert (run / "index.html").exists()
