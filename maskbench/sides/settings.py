"""Read [tool.maskbench] from a repository's pyproject.toml."""

from pathlib import Path
from typing import Annotated

import msgspec

from maskbench.sides.projects import read_pyproject
from maskbench.text.errors import BadInput
from maskbench.text.names import match_name

_WANTED = {
    "copy": 'a list of paths, such as ["data/corpus.txt"]',
    "only": 'a list of texts, such as ["time_parse"]',
    "exclude": 'a list of texts, such as ["bench_network"]',
    "factors": "a table of numbers above 1 by name, such as { time_parse = 1.5 }",
}


class ProjectSettings(msgspec.Struct):
    copy: list[str] = []
    only: str | list[str] = []
    exclude: str | list[str] = []
    factors: dict[str, Annotated[float, msgspec.Meta(gt=1)]] = {}


def settings_of(root: Path) -> ProjectSettings:
    try:
        table = read_pyproject(root).get("tool", {}).get("maskbench", {})
    except BadInput:
        return ProjectSettings()  # the build says what is wrong with the file
    table = {match_name(name, _WANTED, "setting in [tool.maskbench]"): value for name, value in table.items()}
    for name, value in table.items():
        try:
            msgspec.convert({name: value}, ProjectSettings)
        except msgspec.ValidationError:
            raise BadInput(f"{name} in [tool.maskbench] must be {_WANTED[name]}") from None
    return msgspec.convert(table, ProjectSettings)
