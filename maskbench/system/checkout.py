"""Where the built-in problems are, and the checkout that this package runs from, if there is one."""

from pathlib import Path

from maskbench.text.errors import BadInput


def is_checkout(folder: Path) -> bool:
    return all((folder / name).exists() for name in ("setup.py", "asv.conf.json", "maskbench"))


ROOT = Path(__file__).parents[2]
IN_CHECKOUT = is_checkout(ROOT)
# A wheel carries impls/ inside the package, which leaves that name free for users' own projects.
BUILT_IN = ROOT / "impls" if IN_CHECKOUT else ROOT / "maskbench/impls"


def require_checkout(command: str) -> Path:
    if not IN_CHECKOUT:
        raise BadInput(f"`maskbench {command}` needs a checkout: clone the repository and run `make install` in it")
    return ROOT
