"""Build every .pyx under impls/. The rest of the packaging is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# maskbench rebuilds one edited file at a time, so that a broken file takes no other with it.
only = os.environ.get("MASKBENCH_BUILD_ONLY")
sources = [Path(only)] if only else sorted(Path("impls").rglob("*.pyx"))

sanitize = bool(os.environ.get("MASKBENCH_SANITIZE"))
sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if sanitize else []
tuning = ["-O1", "-D_GLIBCXX_ASSERTIONS"] if sanitize else ["-O3", "-g0"]

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        language="c++",
        include_dirs=["."],
        depends=[str(header) for header in Path("impls").rglob("*.hpp")],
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

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/sanitized" if sanitize else "build/cython",
        compiler_directives={"language_level": 3, "boundscheck": sanitize, "wraparound": False, "cdivision": True},
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
