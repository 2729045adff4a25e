"""The gate and history on a file that lists FUNCTIONS, as docs/history.md showed them at 1.2.0."""

import json
import subprocess

import pytest
from released import COUNT, SLOW_COUNT, WORDS, WRONG_COUNT, commit, maskbench, printed, words_repository, write


def test_the_gate_passes_a_comment_and_fails_a_changed_answer(tmp_path):
    library = words_repository(tmp_path)
    library.write_text(COUNT + "# A comment.\n")
    assert maskbench("gate", "--factor", 3, cwd=tmp_path).returncode == 0
    library.write_text(WRONG_COUNT)
    assert maskbench("gate", cwd=tmp_path).returncode == 1


def test_the_gate_fails_a_slowdown_against_any_commit_and_prints_markdown(tmp_path):
    words_repository(tmp_path)
    commit(tmp_path, {"src/mylib/text.py": SLOW_COUNT})
    done = maskbench("gate", "HEAD~1", "bench/words.py", cwd=tmp_path)
    assert done.returncode == 1 and "| words count_words |" in done.stdout and "too slow" in done.stdout
    assert not subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path)


def test_a_changed_answer_passes_if_the_reference_shows_that_the_old_one_was_wrong(tmp_path):
    library = words_repository(tmp_path)
    reference = "def reference(text): return text.count(' ') + bool(text)\n"
    commit(tmp_path, {"src/mylib/text.py": WRONG_COUNT, "bench/words.py": WORDS + reference})
    library.write_text(COUNT)
    assert maskbench("gate", cwd=tmp_path).returncode == 0


def test_a_new_function_passes_and_a_helper_is_borrowed(tmp_path):
    words_repository(tmp_path)
    listed = WORDS.replace("[count_words]", '{"count_words": lambda text: same(count_words(text)), "new": by_spaces}')
    files = {
        "src/mylib/fast.py": "def by_spaces(text): return text.count(' ') + bool(text)",
        "bench/helper.py": "def same(answer): return answer",
        "bench/words.py": f"from helper import same\nfrom mylib.fast import by_spaces\n{listed}",
    }
    write(tmp_path, files)
    assert "bench/helper.py" in printed("gate", "--factor", 3, cwd=tmp_path)


@pytest.mark.parametrize("args", [["nonesuch"], ["--factor", "0.5"], ["src/mylib/text.py"]])
def test_a_bad_call_of_the_gate_gets_status_2(tmp_path, args):
    words_repository(tmp_path)
    assert maskbench("gate", *args, cwd=tmp_path).returncode == 2


def test_check_run_and_why_take_a_bench_file(tmp_path):
    words_repository(tmp_path)
    [row] = json.loads(maskbench("check", "bench/words.py", "--json", cwd=tmp_path).stdout)
    assert (row["name"], row["verdict"], row["evidence"]["compared"]) == ("count_words", "unverified", 0)
    [profile] = json.loads(printed("why", "bench/words.py", "count_words", "--size", 500, "--json", cwd=tmp_path))
    assert {"name", "size", "seconds", "findings", "lines"} <= set(profile) and profile["size"] == 500
    line = profile["lines"][0]
    assert (line["file"], line["number"], line["runs"]) == ("src/mylib/text.py", 2, 1)
    assert 0 <= line["share"] <= 1 and "text.split()" in line["text"]
    printed("init", "bench/starter.py", "--functions", cwd=tmp_path)
    assert "with_counter" in printed("run", "bench/starter.py", "--budget", 3, cwd=tmp_path)
