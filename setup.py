"""Build every .pyx under impls/. The rest of the packaging is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_namespace_packages, setup

# maskbench rebuilds one edited file at a time, so that a broken file takes no other with it.
only = os.environ.get("MASKBENCH_BUILD_ONLY")
sources = [Path(only)] if only else sorted(Path("impls").rglob("*.pyx"))

sanitize = bool(os.environ.get("MASKBENCH_SANITIZE"))
sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if sanitize else []
tuning = ["-O1", "-D_GLIBCXX_ASSERTIONS"] if sanitize else ["-O3", "-g0"]

extensions = [
    Extension(
        ".".join(("maskbench", *source.with_suffix("").parts)),
        [str(source)],
        language="c++",
        include_dirs=[".", str(source.parent)],
        depends=[str(header) for header in (*Path("impls").rglob("*.hpp"), *Path("maskbench").rglob("*.hpp"))],
        # The kernels view the same memory as words and as vectors.
        extra_compile_args=[
            "-std=c++17",
            "-pthread",
            "-fno-strict-aliasing",
            "-ffp-contract=fast",
            "-Wno-psabi",
            *tuning,
            *sanitizers,
        ],
        extra_link_args=["-pthread", *sanitizers],
    )
    for source in sources
]

# A wheel carries impls/ as maskbench.impls, which leaves that name free for users' own projects.
problems = [f"maskbench.{name}" for name in find_namespace_packages(include=["impls*"], exclude=["*.__pycache__"])]

setup(
    packages=[*find_namespace_packages(include=["maskbench*"], exclude=["*.__pycache__"]), *problems],
    package_dir={"maskbench": "maskbench", "maskbench.impls": "impls"},
    ext_modules=cythonize(
        extensions,
        build_dir="build/sanitized" if sanitize else "build/cython",
        compiler_directives={"language_level": 3, "boundscheck": sanitize, "wraparound": False, "cdivision": True},
    ),
    # Apart from the files that version 1.0 left in build/, which a wheel would take along.
    options={"build": {"build_base": "build/package"}, "build_ext": {"parallel": os.cpu_count()}},
)
