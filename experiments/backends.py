"""Gate a small project of each build backend: python experiments/backends.py [WORD...]

Whether the project is installed, editable or absent, a comment must pass and a changed answer must fail, and no file of
the working folder may change. Where it is absent, so are its build tools, which the gate must then fetch. This needs
pip's index, a C compiler and cargo.
"""

import hashlib
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Layout(NamedTuple):
    tools: str  # for pip
    files: dict[str, str]
    edited: str  # the file that says "n + 0"
    comment: str = "# A comment."
    projects: tuple[str, ...] = (".",)


def pyproject(tools: str, backend: str, rest: str = "", name: str = "mylib", version: str = 'version = "1"') -> str:
    build_system = f'[build-system]\nrequires = {json.dumps(tools.split())}\nbuild-backend = "{backend}"\n'
    return f'{build_system}[project]\nname = "{name}"\n{version}\n{rest}'


BENCH = """from mylib import shift
SIZES = (10, 1000)
FUNCTIONS = {"shift": lambda items: [shift(item) for item in items]}
def generate(size, rng): return ([rng.randrange(100) for _ in range(size)],)
"""
IGNORED = "__pycache__/\nbuild/\ntarget/\n*.egg-info/\n*.so\n_version.py\n_generated.py\n"
INIT, PYTHON, FROM_CORE = "src/mylib/__init__.py", "def shift(n): return n + 0\n", "from ._core import shift\n"
EXTENSION = """#include <Python.h>
static PyObject *shift(PyObject *self, PyObject *given) {
    long n = PyLong_AsLong(given);
    return PyLong_FromLong(n + 0);
}
static PyMethodDef methods[] = {{"shift", shift, METH_O, ""}, {NULL}};
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "_core", NULL, -1, methods};
PyMODINIT_FUNC PyInit__core(void) { return PyModule_Create(&module); }
"""
SETUP = "from setuptools import Extension, setup\nsetup(ext_modules=[Extension('mylib._core', [{!r}])])\n"
POETRY = """[tool.poetry]
packages = [{include = "mylib", from = "src"}]
include = [{path = "src/mylib/_generated.py", format = "wheel"}]
[tool.poetry.build]
script = "build.py"
generate-setup-file = false
"""
MESON = """project('mylib', 'c')
python = import('python').find_installation(pure: false)
python.extension_module('_core', 'core.c', install: true, subdir: 'mylib')
python.install_sources('src/mylib/__init__.py', subdir: 'mylib')
"""
CMAKE = """cmake_minimum_required(VERSION 3.18)
project(mylib C)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
python_add_library(_core MODULE core.c WITH_SOABI)
install(TARGETS _core DESTINATION mylib)
"""
CARGO = '[package]\nname = "mylib"\nversion = "1.0.0"\nedition = "2021"\n[lib]\ncrate-type = ["cdylib"]\n'
CARGO_LOCK = 'version = 4\n\n[[package]]\nname = "mylib"\nversion = "1.0.0"\n'
RUST = {
    "pyproject.toml": pyproject(
        "maturin cffi",
        "maturin",
        '[tool.maturin]\nbindings = "cffi"\npython-source = "python"\nmodule-name = "mylib._core"',
    ),
    "Cargo.toml": CARGO,
    "Cargo.lock": CARGO_LOCK,
    "src/lib.rs": '#[no_mangle]\npub extern "C" fn shift(n: i64) -> i64 { n + 0 }\n',
    "python/mylib/__init__.py": "from ._core import lib\nshift = lib.shift\n",
    ".gitignore": IGNORED + "_core/\n",
}
SETUPTOOLS, IN_C = "setuptools.build_meta", "// A comment."
LAYOUTS = {
    "setuptools with C": Layout(
        "setuptools",
        {
            "pyproject.toml": pyproject("setuptools", SETUPTOOLS),
            "setup.py": SETUP.format("core.c"),
            "core.c": EXTENSION,
            INIT: FROM_CORE,
        },
        "core.c",
        IN_C,
    ),
    "Cython": Layout(
        "setuptools cython",
        {
            "pyproject.toml": pyproject("setuptools cython", SETUPTOOLS),
            "setup.py": SETUP.format("src/mylib/_core.pyx"),
            "src/mylib/_core.pyx": PYTHON,
            INIT: FROM_CORE,
            ".gitignore": IGNORED + "*.c\n",
        },
        "src/mylib/_core.pyx",
    ),
    "setuptools-scm": Layout(
        "setuptools setuptools-scm",
        {
            "pyproject.toml": pyproject(
                "setuptools setuptools-scm",
                SETUPTOOLS,
                '[tool.setuptools_scm]\nversion_file = "src/mylib/_version.py"',
                version='dynamic = ["version"]',
            ),
            INIT: f"from ._version import version\nassert version.startswith('3.')\n{PYTHON}",
        },
        INIT,
    ),
    "hatch": Layout(
        "hatchling editables", {"pyproject.toml": pyproject("hatchling", "hatchling.build"), INIT: PYTHON}, INIT
    ),
    "Poetry with a build script": Layout(
        "poetry-core",
        {
            "pyproject.toml": pyproject("poetry-core", "poetry.core.masonry.api", POETRY),
            "build.py": f"open('src/mylib/_generated.py', 'w').write({PYTHON!r})\n",
            INIT: "from ._generated import shift\n",
        },
        "build.py",
    ),
    "meson-python": Layout(
        "meson-python ninja",
        {
            "pyproject.toml": pyproject("meson-python", "mesonpy"),
            "meson.build": MESON,
            "core.c": EXTENSION,
            INIT: FROM_CORE,
        },
        "core.c",
        IN_C,
    ),
    "scikit-build-core": Layout(
        "scikit-build-core cmake ninja",
        {
            "pyproject.toml": pyproject("scikit-build-core", "scikit_build_core.build"),
            "CMakeLists.txt": CMAKE,
            "core.c": EXTENSION,
            INIT: FROM_CORE,
        },
        "core.c",
        IN_C,
    ),
    "maturin with cffi": Layout("maturin cffi", RUST, "src/lib.rs", IN_C),
    "two packages": Layout(
        "setuptools hatchling editables",
        {
            "packages/top/pyproject.toml": pyproject("hatchling", "hatchling.build"),
            f"packages/top/{INIT}": "from below._core import shift\n",
            "packages/below/pyproject.toml": pyproject("setuptools", SETUPTOOLS, name="below"),
            "packages/below/setup.py": SETUP.format("core.c").replace("mylib", "below"),
            "packages/below/core.c": EXTENSION,
            "packages/below/below/__init__.py": "",
        },
        "packages/below/core.c",
        IN_C,
        ("packages/top", "packages/below"),
    ),
}


def digest_of(folder: Path) -> str:
    """Return a hash of every name and file in the folder, with those that git ignores and .git itself."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        digest.update(bytes(path) + (path.read_bytes() if path.is_file() else b""))
    return digest.hexdigest()


def try_layout(layout: Layout, state: str, scratch: Path) -> str:
    """Return what the gate said of a changed answer and of a comment."""
    folder, venv = scratch / "project", scratch / "venv"
    variables = {**os.environ, "PATH": f"{venv}/bin:{os.environ['PATH']}", "PYTHONDONTWRITEBYTECODE": ""}

    def run(command: str) -> None:
        done = subprocess.run(command, shell=True, cwd=folder, env=variables, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{command}\n{done.stdout}{done.stderr}")

    for name, text in {"benchmarks/speed.py": BENCH, ".gitignore": IGNORED, **layout.files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    run("git init -q && git add -A && git -c user.name=a -c user.email=a@example.org commit -qm a && git tag v3.0")
    run(f"{sys.executable} -m venv --without-pip {venv}")
    ours = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    (next(venv.glob("lib/*/site-packages")) / "ours.pth").write_text(ours)
    original = layout.files[layout.edited]
    (folder / layout.edited).write_text(original.replace("n + 0", "n + 1"))
    if wanted := layout.tools if state != "absent" else "cffi" if "cffi" in layout.tools else "":
        run(f"python -m pip install -q {wanted}")
    for project in layout.projects if state != "absent" else ():
        run(f"python -m pip install -q --no-build-isolation --no-deps {'-e' * (state == 'editable')} ./{project}")
    said = []
    # The installed copy has the changed answer throughout, so a side that imported it would get one of these wrong.
    for text, right_status in ((original.replace("n + 0", "n + 1"), 1), (f"{original}{layout.comment}\n", 0)):
        (folder / layout.edited).write_text(text)
        before, start = digest_of(folder), time.monotonic()
        command = [str(venv / "bin/python"), "-m", "maskbench", "gate"]
        done = subprocess.run(
            command, cwd=folder, env=variables | {"PYTHONDONTWRITEBYTECODE": "1"}, capture_output=True, text=True
        )
        is_right = done.returncode == right_status and ("changed answer" in done.stdout) == bool(right_status)
        is_right &= digest_of(folder) == before and "cannot be built" not in done.stdout
        said.append(f"right in {time.monotonic() - start:.0f} s" if is_right else f"WRONG\n{done.stdout}{done.stderr}")
    return f"a changed answer: {said[0]}; a comment: {said[1]}"


if __name__ == "__main__":
    for name, layout in LAYOUTS.items():
        for state in ("installed", "editable", "absent"):
            if all(word in f"{name} {state}" for word in sys.argv[1:]):
                with tempfile.TemporaryDirectory() as scratch:
                    print(f"{name}, {state}: {try_layout(layout, state, Path(scratch))}", flush=True)
