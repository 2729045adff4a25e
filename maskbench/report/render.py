"""Fill the two templates. All escaping happens here."""

import re
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from maskbench.report.canvas import themed, to_svg
from maskbench.report.document import Plot, Section, Source
from maskbench.text.tables import markdown_text
from maskbench.text.wording import printable


def _fenced(source: Source) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", source.code)), default=0))
    return f"{fence}{source.language}\n{printable(source.code).rstrip()}\n{fence}"


def _highlighted(source: Source) -> Markup:
    return Markup(highlight(printable(source.code), get_lexer_by_name(source.language), HtmlFormatter(nowrap=True)))


def render(sections: list[Section], mark: str) -> dict[str, str]:
    """The report's files, by relative path."""
    files: dict[str, str] = {}
    paths: dict[int, str] = {}
    for block in (block for section in sections for part in section.parts for block in part.blocks):
        if isinstance(block, Plot):
            stem = re.sub(r"[^a-z0-9]+", "-", block.name.lower())[:80]
            names = (f"plots/{stem}{f'-{number}' if number else ''}.svg" for number in count())
            paths[id(block)] = path = next(name for name in names if name not in files)
            files[path] = to_svg(block.draw, narrow=False)

    templates = Environment(
        loader=PackageLoader("maskbench.report"),
        autoescape=lambda name: "html" in (name or ""),
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        md=markdown_text,
        fenced=_fenced,
        highlighted=_highlighted,
        path=lambda plot: paths[id(plot)],
        wide=lambda plot: Markup(themed(files[paths[id(plot)]])),
        narrow=lambda plot: Markup(themed(to_svg(plot.draw, narrow=True))),
    )
    for name in ("README.md", "index.html"):
        files[name] = templates.get_template(f"{name}.jinja").render(sections=sections, mark=mark)
    return files
