"""The page in a real browser. Every test also holds that it makes no request and logs nothing."""

import csv
import os
import re
import shutil
from xml.etree import ElementTree

import pytest
import synthetic
from conftest import FIXTURES, HOSTILE, ROOT, cli, write_files
from markdown_it import MarkdownIt
from playwright.sync_api import expect, sync_playwright
from synthetic import doubling

from maskbench import results
from maskbench.report import write_report

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "color_scheme": "dark"}
POINTS = ".chart:visible .mark-symbol.role-mark path"
# The events are made in the page, since there are thousands. Each point's place is where the browser drew it.
POINT_AT_EACH = """(chart, pointerType) => {
    chart.scrollIntoView({block: "center"});
    const points = [...chart.querySelectorAll(".mark-symbol.role-mark path")].map((path) => {
        const {e, f} = path.getScreenCTM();
        return {x: e, y: f, tip: path.__data__.datum.tip};
    });
    return points.map(({x, y, tip}) => {
        const kind = pointerType == "mouse" ? "pointermove" : "pointerup";
        const event = new PointerEvent(kind, {clientX: x, clientY: y, pointerType, bubbles: true});
        document.elementFromPoint(x, y).dispatchEvent(event);
        const shown = kind == "pointermove" ? document.querySelector(".vg-tooltip") : chart.querySelector("output");
        const there = points.filter((other) => Math.hypot(other.x - x, other.y - y) < 1.01);
        return [tip, shown.textContent.split("\\n"), there.map((other) => other.tip)];
    });
}"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs Chromium on PATH, or named in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    pages, trouble = [], []

    def opened(address, **options):
        pages.append(page := browser.new_page(**options))
        page.on("request", lambda request: request.url == address.partition("#")[0] or trouble.append(request.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog))
        page.goto(address)
        return drawn(page)

    yield opened
    for page in pages:
        page.close()
    assert trouble == []


def drawn(page):
    expect(page.locator("nav [aria-current]")).to_have_count(1)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Two machines, of which the first's results are of version 1, and a history."""
    times = {"quick": 0.0001, "slow": 2.07, "hopeless": 64}
    toy = synthetic.run(synthetic.problem({name: doubling(each) for name, each in times.items()}, noise=0), "Other")
    old = results.load(FIXTURES / "results-v1.json")
    old.problems.append(synthetic.problem({"quick": doubling(0.1), "slow": doubling(0.2)}, noise=0))
    history = results.load(FIXTURES / "history-v1.json")
    return write_report([old, toy], history, tmp_path_factory.mktemp("report")).as_uri()


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    run, history = (results.load(ROOT / "reports" / name) for name in ("results.json", "history.json"))
    return write_report([run], history, tmp_path_factory.mktemp("published")).as_uri()


def ranking(page):
    rows = page.locator(".ranking:visible tbody tr:visible").all()
    return {cells[0]: cells[1:3] for cells in (row.locator("th, td").all_text_contents() for row in rows)}


def line_colours(page):
    lines = page.locator(".chart:visible .mark-line path:not([stroke-dasharray])")
    return lines.evaluate_all("lines => lines.map(line => line.getAttribute('stroke'))")


def time_labels(page):
    return [
        text for text in page.locator(".chart:visible .role-axis-label text").all_text_contents() if text.endswith("s")
    ]


def test_one_view_at_a_time_under_navigation_that_stays(visit, report):
    page = visit(report)
    assert page.locator("h1:visible").all_inner_texts() == ["Which way is fastest?"]
    page.locator(".finding", has_text="Can I Win").click()
    expect(page.locator("h1:visible")).to_have_text("Run 1: Can I Win")
    height = drawn(page).evaluate("scrollTo(0, 1e6), document.documentElement.scrollHeight")
    assert height <= 5 * page.viewport_size["height"] and page.locator("nav").bounding_box()["y"] == 0
    colours = page.locator("[data-ruling]:visible").evaluate_all(
        "cells => Object.fromEntries(cells.map(cell => [cell.dataset.ruling, getComputedStyle(cell).color]))"
    )
    assert colours["holds"] != colours["fails"]


def test_a_point_tells_its_variant_size_and_time(visit, report):
    page = visit(report + "#run-2-toy")
    page.locator(POINTS).last.hover(force=True)
    expect(page.locator("#vg-tooltip-element")).to_have_text("hopeless: 4.00 s at n = 16")
    page = visit(report + "#run-2-toy?pick=quick", **PHONE)
    page.locator(POINTS).last.tap(force=True)
    expect(page.locator(".chart:visible output")).to_have_text("quick: 100 µs at n = 20")


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["mouse", "touch"])
def test_every_point_of_a_plot_has_its_own_tooltip(visit, published, screen):
    page, tried = visit(published, **screen), 0
    for key in page.locator("section:has(.chart)").evaluate_all("each => each.map(e => e.dataset.key)"):
        page.goto(f"{published}#{key}")
        expect(page.locator(f"section[data-key={key}]")).to_be_visible()
        page.locator("section:visible .fold").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        # The mouse takes the first workload and touch the last, since each is drawn by the same code.
        workloads = page.locator("[name=workload]:visible option").all_inner_texts()
        if workloads and screen:
            page.locator("[name=workload]:visible").select_option(workloads[-1])
        expect(page.locator(".chart:visible:not(:has(svg))")).to_have_count(0)
        for chart in drawn(page).locator(".chart:visible").all():
            found = chart.evaluate(POINT_AT_EACH, "touch" if screen else "mouse")
            for own, shown, hidden_there in found:
                assert own in shown and set(shown) <= set(hidden_there), (key, own, shown)
            tried += len(found)
    assert tried > 500


def test_the_first_screen_of_a_phone_has_the_result(visit, published):
    page = visit(published + "#tsp", **PHONE)
    found = page.locator(".result:visible").all()
    assert all("plain Python" in each.inner_text() for each in found[:2])
    assert max(box["y"] + box["height"] for box in (each.bounding_box() for each in found)) < 667


def test_a_tapped_time_is_on_the_screen_and_outlasts_a_swipe(visit, published):
    page = visit(published + "#can-i-win", **PHONE)
    points, tip = page.locator(POINTS).all(), page.locator(".tip:visible")
    session = page.context.new_cdp_session(page)
    for point in points[:: len(points) // 6]:
        for block in ("start", "end"):  # just below the navigation, and at the foot of the screen
            point.evaluate(
                "(point, block) => { point.scrollIntoView({block}); scrollBy(0, block == 'start' ? -55 : 5) }", block
            )
            page.touchscreen.tap(*(place := point.evaluate("p => [p.getScreenCTM().e, p.getScreenCTM().f]")))
            expect(tip).to_contain_text(point.evaluate("point => point.__data__.datum.tip"))
            box, nav = tip.bounding_box(), page.locator("nav").bounding_box()
            assert 0 <= box["x"] <= 375 - box["width"] and nav["height"] <= box["y"] <= 667 - box["height"]
    text, top = tip.inner_text(), page.evaluate("scrollY")
    for kind, up in (("touchStart", 0), *(("touchMove", step) for step in range(30, 200, 30)), ("touchEnd", None)):
        fingers = [] if up is None else [{"x": place[0], "y": place[1] - 20 - up}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert page.evaluate("scrollY") > top and tip.inner_text() == text


@pytest.mark.parametrize(
    ("key", "picks"),
    [("can-i-win", {"dict_memo", "dense_array"}), ("tsp", {"dict_memo", "cython_dense"}), ("partition", {"cp_sat"})],
)
def test_no_view_names_a_variant_that_is_not_picked(visit, published, key, picks):
    page = visit(f"{published}#{key}?{'&'.join(f'pick={name}' for name in picks)}")
    section = page.locator("section:visible")
    names = section.locator("[name=pick]").evaluate_all("boxes => boxes.map(box => box.value)")
    section.locator(".fold:not(:has(.sources)), .hot").evaluate_all("each => each.forEach(fold => fold.open = true)")
    for workload in section.locator("[name=workload] option").all_inner_texts() or [None]:
        if workload:
            section.locator("[name=workload]").select_option(workload)
        expect(page.locator(".chart:visible:not(:has(svg))")).to_have_count(0)
        below = drawn(page).locator("section:visible .controls ~ :visible").all_inner_texts()
        assert set(re.findall(r"\w+", " ".join(below))) & {name for name in names if "_" in name} == picks


def test_the_baseline_is_the_fastest_picked_or_is_picked_itself(visit, report):
    assert ranking(visit(report + "#run-2-toy?pick=slow")) == {"slow": ["1×", "2.07 s"]}
    page = visit(report + "#run-2-toy?pick=quick&baseline=slow")
    assert list(ranking(page)) == ["quick", "slow"]
    page.get_by_role("checkbox", name="slow").uncheck()
    assert list(ranking(drawn(page))) == ["quick"] and "baseline" not in page.url


def test_the_slow_ones_follow_the_baseline(visit, report):
    slow = visit(report + "#run-2-toy?baseline=slow").locator("table:visible", has_text="Too slow for")
    assert "compared with slow" in slow.inner_text() and slow.locator("tbody th").all_inner_texts() == ["hopeless"]


def test_a_variant_keeps_its_colour_and_its_time(visit, published):
    def seen(query):
        page = visit(f"{published}#tsp?pick=cython_dense&{query}")
        points = page.locator(POINTS).evaluate_all(
            "each => each.map(p => [p.__data__.datum.tip, p.getAttribute('fill')])"
        )
        return page, {tip: colour for tip, colour in points if tip.startswith("cython_dense")}

    (page, points), (_, elsewhere) = seen("pick=cp_sat&pick=cython_layers&baseline=cp_sat"), seen("workload=plane")
    assert len({*points.values(), *elsewhere.values()}) == 1
    time = ranking(page)["cython_dense"][1]
    assert f"cython_dense: {time} at cities = 20" in points
    assert f"from {time} to" in page.locator(".step:visible").inner_text()
    page.locator("section:visible summary", has_text="Times by size").press("Enter")
    expect(page.locator(".wide:visible tr", has_text="cython_dense").locator("[data-column='20']")).to_have_text(time)


def test_focus_moves_nothing_and_back_returns_to_the_same_place(visit, report):
    page = visit(report + "#run-1-can-i-win")
    height = page.evaluate("document.documentElement.scrollHeight")
    page.locator(".step:has(.more) pre:visible").first.click()
    assert page.evaluate("document.documentElement.scrollHeight") == height
    page.locator(".more:visible").first.click()
    assert page.evaluate("document.documentElement.scrollHeight") > height
    page.evaluate("scrollTo(0, 900)")
    page.get_by_role("link", name="Method").click()
    expect(page.locator("h1:visible")).to_have_text("How this was measured")
    page.go_back()
    expect(page.locator("h1:visible")).to_have_text("Run 1: Can I Win")
    assert drawn(page).evaluate("scrollY") == 900


def test_a_choice_is_followed_everywhere_and_kept_in_the_address(visit, report):
    page = visit(report + "#run-1-can-i-win")
    every_label = time_labels(page)
    section = page.locator("section:visible")
    section.get_by_text("Pick which to show").click()
    section.get_by_role("button", name="None").click()
    for name in ("cython_dense", "cython_unordered_map"):
        section.get_by_role("checkbox", name=name, exact=True).check()
    section.locator("[name=baseline]").select_option("cython_dense")
    for view in (drawn(page), visit(page.url), page.reload() and drawn(page)):
        assert (
            list(ranking(view)) == ["cython_dense", "cython_unordered_map"] and ranking(view)["cython_dense"][0] == "1×"
        )
        assert len(set(line_colours(view))) == len(line_colours(view)) == 2
        assert time_labels(view) and time_labels(view) != every_label
        view.locator("section:visible summary", has_text="Growth").click()
        rows = view.locator(".fold[open] tbody th:visible")
        assert rows.all_inner_texts() == ["cython_dense", "cython_unordered_map"]
        view.locator("section:visible summary", has_text="Growth").click()


def test_a_slow_baseline_and_one_that_timed_out(visit, report):
    page = visit(report + "#run-2-toy?baseline=slow")
    assert ranking(page)["quick"] == ["20,700× faster (20,700 to 20,700)", "100 µs"]
    page.locator("[name=baseline]:visible").select_option("hopeless")
    assert "n = 16, the largest that hopeless finished" in page.locator(".ranking:visible caption").inner_text()
    assert ranking(page)["quick"] == ["640,000× faster (640,000 to 640,000)", "6.25 µs"]
    assert ranking(page)["hopeless"] == ["1×", "4.00 s"]


def test_two_sources_side_by_side(visit, report):
    page = visit(report + "#run-1-can-i-win?left=cython_unordered_map&right=cython_pass_by_copy")
    removed, added = (page.locator(f".sides:visible {tag}", has_text="wins(int").first for tag in ("del", "ins"))
    left, right = removed.bounding_box(), added.bounding_box()
    expect(page.locator(".sources:visible form")).to_be_in_viewport()
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    assert "&" in removed.inner_text() and page.locator(".sides:visible .same").count() > 10


def test_no_view_is_wider_than_the_smallest_window_that_has_tables(visit, published):
    page = visit(published, viewport={"width": 900, "height": 700})
    page.locator(".chart").evaluate_all("charts => charts.forEach(chart => chart.remove())")  # which are drawn to fit
    page.locator("[hidden]").evaluate_all("each => each.forEach(element => element.hidden = false)")
    assert page.locator(".ranking:visible").count() > 8
    assert page.evaluate("document.documentElement.scrollWidth") == 900


@pytest.mark.parametrize("key", ["overview", "run-1-can-i-win", "side-by-side", "history", "method"])
def test_nothing_overflows_or_shrinks_on_a_phone(visit, report, key):
    page = visit(f"{report}#{key}", **PHONE)
    page.locator("section:visible .fold").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    expect(page.locator("section:visible .chart:not(:has(svg))")).to_have_count(0)
    assert drawn(page).evaluate("document.documentElement.scrollWidth") == 375
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != "rgb(255, 255, 255)"
    boxes = page.locator(":is(th, td, .chart text):visible").evaluate_all(
        "each => each.filter(e => e.getAttribute('opacity') != '0')"
        ".map(e => [e.textContent, e.getBoundingClientRect().right, parseFloat(getComputedStyle(e).fontSize)])"
    )
    assert [text for text, right, size in boxes if right > 376 or size < 12] == []


def test_history_and_machines_side_by_side(visit, report):
    page = visit(report + "#history")
    assert "Make lookup_table three times slower" in page.locator("section:visible").inner_text()
    assert len(line_colours(page)) > 1
    page.locator(".one-or-all select:visible").select_option("lookup_table")
    assert len(line_colours(drawn(page))) == 1
    assert "times slower: a confirmed step" in page.locator(".one-or-all table:visible").inner_text()
    page.get_by_role("link", name="Side by side").click()
    row = page.locator("table:visible", has_text="Toy: plain").locator("tr", has_text="slow").first
    assert row.locator("td").all_inner_texts() == [
        "200 ms; 2.00× slower (2.00 to 2.00)",
        "2.07 s; 20,700× slower (20,700 to 20,700)",
    ]


def test_an_outside_problem_whose_text_stays_text(visit, tmp_path):
    name = "=<b>x*y*|\x1b[1m`$a$`"
    problem = f"""
        {HOSTILE!r}
        SIZES = (1, 2)
        def reference(text: str) -> str: return text
        def generate(size, rng): return {HOSTILE!r}
    """
    files = {f"{name}.py": problem, f"class/{name}/wrong.py": "def solve(text): return text[::-1]"}
    write_files(tmp_path, {**files, f"class/{name}/right.py": f"def solve(text): return text  # {HOSTILE}"})
    calls = (["list", f"./{name}.py"], ["run", f"./{name}.py", "class", "--out", "out"], ["report", "out", "--csv"])
    listed, raced, rows = (cli(*call, cwd=tmp_path) for call in calls)
    assert raced.returncode == 1 and "\x1b" not in listed.stdout + raced.stdout + raced.stderr + rows.stdout
    assert all(row["problem"].startswith("'=") for row in csv.DictReader(rows.stdout.splitlines()))

    page = visit((tmp_path / "out/index.html").as_uri())
    page.locator("section:visible .fold").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    expect(page.locator(".sides:visible")).to_contain_text("<img src=x")
    assert drawn(page).locator("main :is(img, b)").count() == 0
    assert page.locator("h2:visible").first.inner_text() == "Where your code stands"
    text = page.locator("section:visible").inner_text()
    assert HOSTILE.replace("\x1b", "\\x1b") in text and re.search(r"Place \d of the 2 ranked", text)

    markdown = (tmp_path / "out/README.md").read_text()
    html = MarkdownIt().enable("table").render(markdown)
    assert "\x1b" not in markdown and "<img src=x" not in html and "<b>x" not in html and "<em>y" not in html
    assert all(ElementTree.parse(plot) for plot in (tmp_path / "out/plots").iterdir())
