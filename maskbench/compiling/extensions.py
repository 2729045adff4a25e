"""How a Cython file is compiled. Run as a script, it builds one file in place: extensions.py SOURCE MODULE

setup.py loads this file on its own, so it imports nothing of ours.
"""

import multiprocessing
import os
import shutil
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from Cython.Build import cythonize
from setuptools import Distribution, Extension

SANITIZE = bool(os.environ.get("MASKBENCH_SANITIZE"))
# The kernels view the same memory as words and as vectors.
FLAGS = ["-std=c++17", "-pthread", "-fno-strict-aliasing", "-ffp-contract=fast", "-Wno-psabi"]
OLDEST_MACOS = "11.0"  # some Pythons ask for 10.9, which cannot allocate a vector at its alignment


def extensions(sources: dict[str, Path], package_parent: Path, build_folder: str) -> Any:
    """Return the Cython extensions to build.

    `sources` are by module name, and `package_parent` is the folder that holds maskbench/.
    """
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZE else []
    tuning = ["-O1", "-D_GLIBCXX_ASSERTIONS"] if SANITIZE else ["-O3", "-g1"]  # line tables, for profiles
    target = [f"-mmacosx-version-min={OLDEST_MACOS}"] if sys.platform == "darwin" else []
    shared_headers = list(package_parent.glob("maskbench/contract/native/*.hpp"))
    listed = [
        Extension(
            name,
            [str(source)],
            language="c++",
            include_dirs=[str(package_parent), str(source.parent), str(source.parent / "..")],
            depends=[
                str(header)
                for header in (*shared_headers, *source.parent.glob("*.hpp"), *source.parent.glob("../*.hpp"))
            ],
            extra_compile_args=[*FLAGS, *target, *tuning, *sanitizers],
            extra_link_args=["-pthread", *target, *sanitizers],
        )
        for name, source in sources.items()
    ]
    directives = {"language_level": 3, "boundscheck": SANITIZE, "wraparound": False, "cdivision": True}
    return cythonize(
        listed,
        build_dir=build_folder,
        include_path=[str(package_parent)],
        compiler_directives=directives,
        emit_linenums=True,
        # Processes that are not forked would run setup.py again.
        nthreads=os.cpu_count() if len(listed) > 1 and multiprocessing.get_start_method() == "fork" else 0,
        cache=os.environ.get("CYTHON_CACHE_DIR"),
    )


def build_in_place(source: Path, module: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if not os.environ.get("CXX", "").strip():
            os.environ.pop("CXX", None)  # setuptools would take an empty one for the compiler's name
        os.chdir(source.parent)  # so that messages name the file plainly
        built = extensions({module: Path(source.name)}, Path(__file__).parents[2], scratch)
        command: Any = Distribution({"ext_modules": built}).get_command_obj("build_ext")
        command.build_lib = command.build_temp = scratch
        command.ensure_finalized()
        command.run()
        part = shutil.copy(command.get_ext_fullpath(module), source.with_name(f".{source.stem}.part"))
        Path(part).replace(source.with_suffix(EXTENSION_SUFFIXES[0]))


if __name__ == "__main__":
    build_in_place(Path(sys.argv[1]), sys.argv[2])
