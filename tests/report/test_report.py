"""Stored results, and the files drawn from them."""

import re
import resource
from xml.etree import ElementTree

import pytest
import synthetic
from conftest import FIXTURES, HOSTILE, cli, refusal
from markdown_it import MarkdownIt
from synthetic import doubling

import maskbench
from maskbench import results
from maskbench.report.contents import sections
from maskbench.report.findings import findings
from maskbench.report.histories import history_section
from maskbench.report.rankings import ranking_table, slow_table
from maskbench.report.story import cast_of, steps_of
from maskbench.report.yours import yours_tables
from maskbench.text.tables import markdown_text


def test_version_1_results_are_drawn_whole_and_every_link_holds(tmp_path):
    done = cli("report", FIXTURES / "results-v1.json", FIXTURES / "history-v1.json", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    pages = {page: page.read_text() for page in tmp_path.rglob("*.md")}
    assert all(
        word in "".join(pages.values()) for word in ("cython_bitsliced", "more than", "Cold start", "Map of answers")
    )
    links = {
        (page.parent / link).resolve()
        for page, text in pages.items()
        for link in re.findall(r"\]\(([\w./-]+\.(?:md|svg|html))\)", text)
    }
    assert links == {file.resolve() for file in tmp_path.rglob("*.*")}
    assert all(ElementTree.parse(plot).getroot().tag.endswith("svg") for plot in (tmp_path / "plots").iterdir())


def test_a_report_without_its_plots_under_a_limit_on_address_space(tmp_path):
    capped = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30,) * 2)}
    assert cli("report", FIXTURES / "results-v1.json", "--out", tmp_path, **capped).returncode == 0
    text = (tmp_path / "README.md").read_text()
    assert "plots are missing" in text and "| cython_bitsliced | 1× |" in text and "![" not in text


def test_a_story_follows_the_problems_list_or_else_the_clearest_steps():
    times = {"a": 3, "b": 2.9, "c": 0.1, "d": 0.09, "e": 0.001}
    record = synthetic.problem({name: doubling(seconds) for name, seconds in times.items()}, noise=0)
    assert [each.name for each in cast_of(record)] == ["a", "c", "e"]
    record.story = ["b", "gone", "d", "c", "e"]
    record.entrants[3].source = "one\ntwo\nthree"
    record.entrants[4].source = '"""A header."""\nimport os\none\n2\nthree'
    first, second, third = steps_of(record)
    assert (first.gains, second.gains) == ([], [("At n = 20: from 2.90 s to 90.0 ms, 32.2× faster", True)])
    assert third.name == "e"  # and not c, which is slower than d
    assert ["".join(change) for change in third.changes] == [" one", "-two", "+2", " three"]
    assert findings(record) == ["At n = 20, e is fastest: 1.00 ms. Next is d, 90.0× slower. e is in plain Python."]


def test_a_place_counts_only_those_that_were_ranked():
    times = {"fast": 0.001, "mine": 0.1, "like": 0.12, "late": 99, "later": 999}
    record = synthetic.problem({name: doubling(seconds) for name, seconds in times.items()}, noise=0)
    record.entrants[1].own = False
    [table] = yours_tables(record, synthetic.LIMIT)
    [[_, place, why]] = (row.cells for row in table.rows)
    assert place.startswith("Place 2 of the 3 ranked") and "100× slower" in place
    assert "within a factor of 2 of like" in why and "next step up is fast, 100× faster" in why
    assert [part.title for part in sections([synthetic.run(record)], None)[0].parts[:2]] == [
        "",
        "Where your code stands",
    ]


def test_a_file_that_only_times_out_past_the_ranked_size_keeps_its_place():
    record = synthetic.problem({"fast": doubling(0.001), "mine": doubling(3)}, sizes=(18, 20, 22), noise=0)
    record.entrants[1].own = False
    record.workloads[0].cells[-1].fault = True
    [table] = yours_tables(record, synthetic.LIMIT)
    assert table.rows[0].cells[1].startswith("Place 2 of the 2 ranked")


def test_a_step_gives_both_times_by_the_clock_of_its_ratio():
    record = synthetic.problem({"plain": doubling(1), "threaded": doubling(0.1)}, sizes=[20], noise=0)
    plain, threaded = record.workloads[0].cells
    threaded.clock = "wall"
    for sample in plain.samples:
        sample.wall = [[2.0]]
    record.story = ["plain", "threaded"]
    assert list(steps_of(record))[1].gains[0].text.endswith("from 2.00 s to 100 ms, 20.0× faster")


def test_what_shows_nothing_is_left_out_and_an_unsure_growth_is_not_given():
    def blocks(record):
        return list(sections([synthetic.run(record)], None)[0].blocks())

    assert "chart" not in {block.kind for block in blocks(synthetic.problem({"a": doubling(0.1)}, sizes=[20]))}
    uneven = synthetic.problem({"a": {18: 0.001, 19: 0.9, 20: 1.0}.get}, sizes=(18, 19, 20))
    [growth] = (block for block in blocks(uneven) if "stated time" in getattr(block, "columns", ()))
    assert growth.rows[0].cells[1].startswith("not known")


@pytest.mark.parametrize(
    "text", [HOSTILE.replace("\x1b", ""), "__init__.py", "- a", "1. b", "12) c", "# c", "~~d~~", "a\\|b"]
)
def test_markdown_escaping_round_trips(text):
    _, inline, _ = MarkdownIt().enable("strikethrough").parse(markdown_text(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data.replace(b'"version":1', b'"version":99', 1), "version 99"),
        (lambda data: data.replace(b'"samples":[[', b'"samples":[[-', 1), "samples"),
        (lambda data: data.replace(b'"cells":[', b'"cells":[7,', 1), "cells"),
        (lambda data: b"[1, 2]", "not a maskbench results file"),
        (lambda data: b'{"a":' * 100_000, "damaged"),
    ],
)
def test_bad_results_get_a_clear_message(tmp_path, change, cause):
    (path := tmp_path / "results.json").write_bytes(change((FIXTURES / "results-v1.json").read_bytes()))
    assert cause in refusal("report", path)


def test_redrawing_spares_a_readme_that_is_not_ours(tmp_path):
    results.save(tmp_path / "results.json", synthetic.run(synthetic.problem({"a": doubling(0.1)})))
    assert [cli("report", tmp_path).returncode for _ in range(2)] == [0, 0]
    (tmp_path / "README.md").write_text("mine")
    assert "--force" in refusal("report", tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_history_opens_on_the_plot_with_a_confirmed_change():
    def series(problem, commits, confirmed):
        change = results.Change("b", "c", 2.0, 2.0 if confirmed else 1.0, confirmed)
        return results.Series("machine", "env", problem, "variant", "plain", dict.fromkeys(commits, 1.0), [change])

    timed = [series("short", "bc", False), series("long", "abc", False), series("changed", "bc", True)]
    _, *plots, _ = history_section(results.History(1, dict.fromkeys("abc", "A subject"), timed)).parts
    assert [(plot.title, plot.folded) for plot in plots] == [
        ("changed, plain", False),
        ("long, plain", True),
        ("short, plain", True),
    ]


def test_a_time_out_has_a_lower_bound_and_no_ratio():
    record = synthetic.problem({"slow": synthetic.doubling(40), "slower": synthetic.doubling(400), "lone": lambda n: 1})
    record.workloads[0].cells[-1].status = "unverified"
    rows = ranking_table(synthetic.run(record), record, record.workloads[0]).rows
    assert [(row.cells[0], row.cells[1]) for row in rows] == [
        ("lone", "not ranked"),
        ("slow", "no ratio"),
        ("slower", "no ratio"),
    ]
    assert (rows[1].cells[2], rows[1].cells[-1]) == ("not reached", "timeout at 18: more than 4 s")


def test_those_that_timed_out_are_compared_at_one_size():
    record = synthetic.problem({"quick": doubling(0.1), "slow": doubling(40), "slower": doubling(400)}, noise=0)
    table = slow_table(record, record.workloads[0])
    assert "with quick at n = 12" in table.caption
    assert [(name, ratio.split()[0], time) for name, ratio, time in (row.cells for row in table.rows)] == [
        ("slow", "400×", "156 ms"),
        ("slower", "4,000×", "1.56 s"),
    ]


def test_a_report_of_functions_has_no_empty_part_and_none_about_judges(tmp_path):
    result = maskbench.compare([sorted, list.sort], generate=lambda size, rng: ([*range(size, 0, -1)],), sizes=(5, 50))
    result.write(tmp_path)
    pages = {page.name: page.read_text() for page in tmp_path.rglob("*.md")}
    assert pages.keys() == {"README.md", "method.md"} and "by agreement; up to size 50" in pages["README.md"]
    assert "A memo" not in pages["README.md"] and "triangle" not in pages["README.md"]
    assert not re.search("judge|variant|kernel|bitmask|Cython|History|Claims", "".join(pages.values()))
