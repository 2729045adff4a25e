"""Build every .pyx under impls/. The rest of the packaging is in pyproject.toml."""

import os
import runpy
import sys
from pathlib import Path

from setuptools import find_namespace_packages, setup

if sys.platform == "win32":
    sys.exit("maskbench needs Linux or macOS. On Windows, use WSL: https://learn.microsoft.com/windows/wsl/install")

building = runpy.run_path("maskbench/compiling/extensions.py")
sources = {".".join(("maskbench", *file.with_suffix("").parts)): file for file in sorted(Path("impls").rglob("*.pyx"))}
# A wheel carries impls/ as maskbench.impls, which leaves that name free for users' own projects.
problems = [f"maskbench.{name}" for name in find_namespace_packages(include=["impls*"], exclude=["*.__pycache__"])]

setup(
    packages=[*find_namespace_packages(include=["maskbench*"], exclude=["*.__pycache__"]), *problems],
    package_dir={"maskbench": "maskbench", "maskbench.impls": "impls"},
    ext_modules=building["extensions"](sources, Path(), "build/sanitized" if building["SANITIZE"] else "build/cython"),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
