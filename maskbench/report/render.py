"""Fill the templates. All escaping happens here."""

import re
from dataclasses import replace
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import Token

from maskbench.report import vega
from maskbench.report.contents import unused_name
from maskbench.report.document import Chart, Part, Section, Source, Table, Text
from maskbench.report.profiles import listing_text
from maskbench.text.tables import markdown_text
from maskbench.text.wording import printable

_STYLES = {
    Token.Comment.Preproc: "k",
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.String: "s",
    Token.Number: "n",
    Token.Comment: "c",
}
_NAME_IN_BACKTICKS = re.compile(r"`([\w.]+)`")  # as a profile names a function or a variable
_NO_PLOTS = (
    "The plots are missing, because their library could not run, as happens under ulimit -v. "
    "To add them, run maskbench report on results.json elsewhere."
)


def _fenced(code: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{language}\n{printable(code).rstrip()}\n{fence}"


def _finding_as_html(text: str) -> Markup:
    pieces = _NAME_IN_BACKTICKS.split(printable(text))
    return Markup().join(
        Markup("<code>{}</code>").format(each) if place % 2 else each for place, each in enumerate(pieces)
    )


def _finding_as_markdown(text: str) -> str:
    pieces = _NAME_IN_BACKTICKS.split(text)
    return "".join(f"`{each}`" if place % 2 else markdown_text(each) for place, each in enumerate(pieces))


def _highlighted_lines(source: Source) -> list[str]:
    def style_of(token: tuple[Any, str]) -> str:
        return next((style for kind, style in _STYLES.items() if token[0] in kind), "")

    lines = [""]
    for style, tokens in groupby(get_lexer_by_name(source.language).get_tokens(printable(source.code)), style_of):
        first, *rest = (
            f"<i class={style}>{escape(piece)}</i>" if style and piece else str(escape(piece))
            for piece in "".join(text for _, text in tokens).split("\n")
        )
        lines[-1:] = [lines[-1] + first, *rest]
    return lines[:-1]


def _ranking_data(table: Table) -> dict[str, Any]:
    """Return what the page's script puts in the table, for each baseline."""
    return {
        printable(name): {
            "caption": printable(each.caption),
            "size": each.size,
            "baseline": printable(each.baseline),
            "rows": [
                {
                    "cells": [*map(printable, row.cells)],
                    "bar": row.bar and round(row.bar, 3),
                    "without": row.without and [*map(printable, row.without)],
                }
                for row in each.rows
            ],
        }
        for name, each in {"": table, **table.by_baseline}.items()
    }


def render(sections: list[Section], mark: str) -> dict[str, str]:
    """Return the report's files, by relative path."""
    charts = [block for section in sections for block in section.blocks() if isinstance(block, Chart)]
    drawn = vega.draw([chart.spec for chart in charts]) if charts else None
    plots: dict[int, str] = {}
    for chart in charts if drawn else []:
        plots[id(chart)] = unused_name(chart.name, list(plots.values()))
    files = {f"plots/{name}.svg": svg for name, svg in zip(plots.values(), drawn.svgs if drawn else [], strict=True)}
    if charts and not drawn:
        sections = [
            replace(sections[0], parts=[Part("", [Text(_NO_PLOTS, "warning")]), *sections[0].parts]),
            *sections[1:],
        ]

    templates = Environment(
        loader=PackageLoader("maskbench.report"),
        autoescape=lambda name: "html" in (name or ""),
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.filters.update(
        md=markdown_text,
        printable=printable,
        fenced=_fenced,
        finding_as_html=_finding_as_html,
        finding_as_markdown=_finding_as_markdown,
        highlighted_lines=_highlighted_lines,
        listing_text=listing_text,
        ranking_data=_ranking_data,
        plot=lambda chart: plots.get(id(chart)),
    )
    templates.globals.update(sections=sections, mark=mark)
    files["index.html"] = templates.get_template("index.html.jinja").render(
        runtime=Markup(drawn.runtime if drawn else "")
    )
    for section in sections:
        path, top = ("README.md", "") if section is sections[0] else (f"pages/{section.key}.md", "../")
        files[path] = templates.get_template("page.md.jinja").render(section=section, top=top)
    return files
