"""Draw saved results as index.html and as Markdown. Nothing here measures."""

from pathlib import Path
from typing import TYPE_CHECKING

from maskbench.text.files import write_whole

if TYPE_CHECKING:
    from maskbench.results import History, Results

MARK = "Drawn by maskbench report"


def write_report(runs: list["Results"], history: "History | None", folder: Path) -> Path:
    """Everything is rendered before anything is written. Returns the page."""
    from maskbench.report.contents import sections
    from maskbench.report.render import render
    from maskbench.results.privacy import for_publishing

    files = render(sections(for_publishing(runs), for_publishing(history)), MARK)
    for name in ("plots", "pages"):
        (folder / name).mkdir(exist_ok=True)
    for name, text in files.items():
        write_whole(folder / name, text.encode(errors="replace"))
    return folder / "index.html"


def holds_only_ours(folder: Path) -> bool:
    """Return whether a report here would overwrite nothing but an earlier report."""
    pages = [path for path in (folder / "README.md", folder / "index.html") if path.exists()]
    return bool(pages) and all(MARK.encode() in path.read_bytes()[:200] for path in pages)
