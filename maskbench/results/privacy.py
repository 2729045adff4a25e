"""Take this machine's paths and host name out of a record, before it is written to a file that may be published."""

import platform
import re
import sys
from pathlib import Path

from maskbench.results.rewording import Record, with_text_changed
from maskbench.results.verdicts import Finding

# The other fields hold the user's own values and code, where "/usr/bin" may well be an input.
_MESSAGES = {"message", "warnings", "findings", "gaps", "accepted", "input_code", "input_file"}
_NAMES = {"name", "entrant", "file", "variant"}
_STARTS_A_PATH = r"(?<![\w.~)>/-])"
_ABSOLUTE_PATH = re.compile(
    rf"""(?<=")/[^"\n]+(?=")|(?<=')/[^'\n]+(?=')|{_STARTS_A_PATH}/[^\s/"':,;()]+/[^\s"':,;()]+"""
)


def for_publishing(record: Record) -> Record:
    """Return a copy of the record that holds no absolute path of this machine, and not its host name."""
    stand_ins = {str(Path.home()): "~", sys.base_prefix: "(python)", sys.prefix: "(python)", str(Path.cwd()): "."}
    stand_ins.pop("/", None)
    longest_first = sorted(map(re.escape, stand_ins), key=len, reverse=True)
    known_folder = re.compile(rf"{_STARTS_A_PATH}({'|'.join(longest_first)})(?![\w.-])")
    host = re.compile(rf"(?<![\w.-]){re.escape(platform.node() or 'localhost')}(?![\w-])")
    short_names: dict[str, str] = {}

    def hidden(text: str, field: str) -> str:
        text = known_folder.sub(lambda found: stand_ins[found[0]], text)
        if field in _MESSAGES | _NAMES:
            text = _ABSOLUTE_PATH.sub(lambda found: _shortened(found[0], short_names), text)
        return host.sub("(host)", text) if field in _MESSAGES else text

    return with_text_changed(record, hidden)


def publishable_message(text: str) -> str:
    """Return a message with no absolute path of this machine, and without its host name."""
    return for_publishing(Finding("", text)).message


def _shortened(path: str, short_names: dict[str, str]) -> str:
    """Return the file's name without its folders. Two paths never share one, since they may name two entrants."""
    top = path.split("/")[1]
    if top not in ("home", "Users") and top not in (folder.name for folder in Path("/").iterdir()):
        return path  # it is no path of a file, but perhaps part of an address
    if path not in short_names:
        name = Path(path).name
        namesakes = sum(Path(other).name == name for other in short_names)
        short_names[path] = f"...{namesakes + 1}/{name}" if namesakes else f".../{name}"
    return short_names[path]
