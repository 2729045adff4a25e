"""list, solve, table and new, as a user runs them."""

import json
import re
import resource
import shlex
import subprocess
import sys

import pytest
from conftest import cli, refusal

from maskbench import __version__
from maskbench.catalogue.header import BACKENDS, parse_header
from maskbench.catalogue.problems import problem_names
from maskbench.cli.markdown import draw
from maskbench.loading.problem_files import load_problem
from maskbench.starting.scaffold import starter


@pytest.mark.parametrize(
    ("args", "stdin", "printed"),
    [
        ("solve kings 3 2", "", "16\n"),
        ("solve CAN_I_WIN --variant Dict-Memo", "maxChoosableInteger = 10, desiredTotal = 11", "false\n"),
        ("solve unique-paths 000 010 000", "", "2\n"),
        ("solve popcount 0xff 0b11 8", "", "11\n"),
        ("solve kings 9 9 --mod 1e9+7", "", "655170600\n"),
        ("solve kings 3 2 --mod 5", "", "1\n"),
        ("solve matchings", "3\n0 1 1\n1 0 1\n1 1 1\n", "3\n"),
        ("solve partition", "nums = [4,3,2,3,5,2,1], k = 4", "true\n"),
        ("solve all-keys @.a.. ###.# b.A.B", "", "8\n"),
        ("table kings 3", "", "k,count\n0,1\n1,9\n2,16\n3,8\n4,1\n"),
        ("table kings 2 --format bfile", "", "0 1\n1 1\n2 1\n3 1\n4 4\n"),
        ("table can-i-win 2", "", "total,answer\n0,true\n1,true\n2,true\n3,false\n"),
        ("table can-i-win 1 --format json", "", '[{"total": 0, "answer": true}, {"total": 1, "answer": true}]\n'),
        ("--version", "", f"maskbench {__version__}\n"),
    ],
)
def test_output(args, stdin, printed):
    done = cli(*args.split(), stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, printed, "")


def test_explain():
    assert cli("solve", "can-i-win", 10, 12, "--explain").stdout.startswith("true\nWinning first moves: 1\n")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("solve kings -3 2", "negative"),
        ("solve kigns 3 2", "did you mean kings?"),
        ("solve kings 3 2 --variant dict_mem", "did you mean dict_memo?"),
        ("solve kings 3 2 --varient x", "did you mean --variant?"),
        ("sovle kings", "solve"),
        ("solve popcount 3 --explain", "no --explain"),
        ("solve partition [1,1] 2 --mod 7", "needs a whole number"),
        ("solve kings 3 2 --mod 0", "--mod"),
        ("solve partition [1,1]", "Example: `maskbench solve partition '[4,3,2,3,5,2,1]' 4` prints true"),
        ("solve all-keys @a.?", "'?'"),
        ("solve all-keys @a?b", "'?'"),
        ("solve all-keys @aa", "key a more than once"),
        ("solve all-keys .a", "one @"),
        ("solve kings --input missing.txt", "missing.txt: No such file"),
        ("solve kings --input /dev/zero", "larger than the limit"),
        ("solve kings 13 16 --variant cython_graph", "64 bits"),
        ("solve kings 30 100", "would need"),
        ("solve can-i-win 60 1500", "would need"),
        ("solve can-i-win 60 1500 --variant dict_memo", "would need"),
        ("solve kings 3 2 --threads 0", "--threads"),
        ("table kings 200", "N = 36"),
        ("table kings 36", "would need"),
        ("table can-i-win 44", "would need"),
        ("table popcount 3", "no table"),
        ("table can-i-win 3 --format bfile", "no b-file"),
        ("check kings --timeout nan", "--timeout"),
        ("run --variants nonesuch", "nonesuch"),
        ("run --with x.py", "one PROBLEM"),
        ("new kings ../x", "cannot name"),
        ("new kings dict-memo --backend cython", "already has"),
        ("history no-such-commit", "names no commits"),
    ],
)
def test_refusals(args, cause):
    assert cause in refusal(*args.split(), limits={resource.RLIMIT_AS: 2 << 30})


def test_list():
    listed = json.loads(cli("list", "--json").stdout)
    assert {"problem": "kings", "name": "cython_blocks", "backend": "cython"}.items() <= next(
        row for row in listed if row["name"] == "cython_blocks"
    ).items()
    table = cli("list").stdout
    assert len(table.splitlines()) == len(listed) + 2 and "\x1b" not in table


@pytest.mark.parametrize("name", problem_names())
def test_list_shows_an_example_that_works(name):
    command, prints = re.search(r"Example: `maskbench (.*)` prints (.*)", cli("list", name).stdout).groups()
    assert cli(*shlex.split(command)).stdout == f"{prints}\n"


@pytest.mark.parametrize("args", ["--help", "list", "solve unique-paths 00 00", "table kings 5"])
def test_quick_commands_import_nothing_heavy(args):
    command = [sys.executable, "-X", "importtime", "-m", "maskbench", *args.split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported and not imported & {"numba", "matplotlib", "dask", "distributed"}


@pytest.mark.parametrize("problem", problem_names())
@pytest.mark.parametrize("backend", BACKENDS)
def test_every_starter_has_a_sound_header(problem, backend):
    assert parse_header(starter(load_problem(problem), "mine", backend)).backend == backend


def test_new_variants_appear_and_fail_until_filled_in(checkout):
    for backend in BACKENDS:
        assert (
            "maskbench check popcount"
            in cli("new", "popcount", f"My-{backend}", "--backend", backend, cwd=checkout).stdout
        )
    done = cli("check", "popcount", "--json", cwd=checkout)
    failed = {row["name"]: row["message"] for row in json.loads(done.stdout) if row["verdict"] != "ok"}
    assert done.returncode == 1 and set(failed) == {f"my_{backend}" for backend in BACKENDS}
    assert all("still a starter file" in message for message in failed.values())


@pytest.mark.parametrize("width", [55, 70, 120])
def test_a_narrow_terminal_cuts_no_name(capsys, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    name = "asv requirement.TimeRequirementSuite.time_constructor"
    draw(f"| job | code | ruling |\n| --- | --- | --- |\n| {name} | {'x' * 70} | fails |\n| short | a + b | passes |")
    printed = capsys.readouterr().out
    assert name in printed and printed.count("x") == 70 and "fails" in printed
