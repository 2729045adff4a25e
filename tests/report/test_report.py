"""Stored results, and the pages drawn from them."""

import os
import shutil
from xml.etree import ElementTree

import pytest
import synthetic
from conftest import FIXTURES, cli, refusal
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright
from synthetic import doubling

from maskbench import results
from maskbench.report import write_report
from maskbench.text.tables import markdown_text

HOSTILE = "</script><img src=x onerror=alert(1)>|$a$ *b* [c](d) ``` _e_ \x1b[31m'\"&amp;"


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs Chromium on PATH, or named in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


def opened(browser, path, **options):
    page, trouble = browser.new_page(**options), []
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    page.goto(path.as_uri())
    return page, trouble


@pytest.fixture(scope="module")
def fixture_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    done = cli("report", FIXTURES / "results-v1.json", FIXTURES / "history-v1.json", "--out", folder)
    assert done.returncode == 0, done.stderr
    return folder


def test_version_1_results_are_drawn_whole(fixture_report):
    text = (fixture_report / "README.md").read_text()
    assert all(word in text for word in ("cython_bitsliced", "more than", "Cold start", "Map of answers", "## History"))
    for plot in (fixture_report / "plots").iterdir():
        assert f"(plots/{plot.name})" in text and ElementTree.parse(plot).getroot().tag.endswith("svg")


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (375, "dark")])
def test_page_works_offline(browser, fixture_report, width, scheme):
    page, trouble = opened(
        browser, fixture_report / "index.html", viewport={"width": width, "height": 800}, color_scheme=scheme
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert (page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)") == (
        scheme == "light"
    )
    section = page.locator("section", has=page.locator(".picker")).first
    row = section.locator("tr[data-entrant]", has=page.get_by_text("cython_dense", exact=True))
    label = section.locator("figure").first.locator("text:visible", has_text="cython_dense")
    assert row.locator("td").first.inner_text() != "1×" and label.count() == 1
    section.get_by_label("Baseline").select_option(label="cython_dense")
    assert row.locator("td").first.inner_text() == "1×"
    section.get_by_text("Pick variants").click()
    section.get_by_role("checkbox", name="cython_dense").uncheck()
    assert not row.is_visible() and label.count() == 0
    section.get_by_role("button", name="All").click()
    assert row.is_visible() and trouble == []


def test_users_text_stays_text(browser, tmp_path):
    record = synthetic.problem({HOSTILE: doubling(0.1), "plain": doubling(0.2)})
    entrant = record.entrants[0]
    entrant.summary = entrant.source = entrant.check.message = record.title = HOSTILE
    entrant.own, entrant.check.verdict = False, "timeout"
    page, trouble = opened(browser, write_report([synthetic.run(record)], None, tmp_path))
    assert trouble == [] and page.locator("img").count() == 0 and page.locator("script").count() == 1
    assert HOSTILE.replace("\x1b", "\\x1b") in page.locator("tr.yours th").last.inner_text()
    markdown = (tmp_path / "README.md").read_text()
    assert "\x1b" not in markdown and "<img src=x" not in MarkdownIt().enable("table").render(markdown)
    assert all(ElementTree.parse(plot) for plot in (tmp_path / "plots").iterdir())


@pytest.mark.parametrize(
    "text", [HOSTILE.replace("\x1b", ""), "__init__.py", "- a", "1. b", "12) c", "# c", "~~d~~", "a\\|b"]
)
def test_markdown_escaping_round_trips(text):
    _, inline, _ = MarkdownIt().enable("strikethrough").parse(markdown_text(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_machines_are_side_by_side_and_never_pooled(tmp_path):
    runs = [
        synthetic.run(synthetic.problem({"a": doubling(0.1), "b": doubling(slower)}, noise=0), name, full=False)
        for name, slower in (("One", 0.2), ("Two", 0.8))
    ]
    write_report(runs, None, tmp_path)
    text = (tmp_path / "README.md").read_text()
    assert "| b | 200 ms; 2.00× (2.00 to 2.00) | 800 ms; 8.00× (8.00 to 8.00) |" in text
    assert "left out reach, cold start" in text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data.replace(b'"version":1', b'"version":3', 1), "version 3"),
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
