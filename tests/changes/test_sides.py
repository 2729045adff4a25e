"""Each side is a real install of its own code, and nothing of the user's is touched."""

import json
import resource
import shutil
import subprocess
from functools import partial

import pytest
from conftest import COMMAND, environment, write_files
from projects import (
    BENCH,
    BENCH_FILE,
    LIBRARY,
    OFF_BY_ONE,
    SETUPTOOLS,
    SUM,
    Project,
    body,
    commit_all,
    git,
    packaged,
)

CHANGED, PASSES = (1, {"total": "changed answer"}), (0, {"total": "timed"})
POOL = body(
    "if len(items) < 4 or items[0] % 8: return sum(items)",
    "with multiprocessing.get_context('spawn').Pool(1) as pool: return pool.apply(add, (items,))",
    top="import multiprocessing\ndef add(items): return sum(items)\n",
)
FINDER = """
import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "mylib" else None
sys.meta_path.insert(0, Finder)
"""
BUILDS_A_LIBRARY = "import os; assert os.system('c++ -x c -shared -fPIC add.c -o src/mylib/libadd.so') == 0"
LOADS_A_LIBRARY = body("return ADD.add(sum(items))", top="import ctypes\nADD = ctypes.CDLL(__path__[0] + '/libadd.so')")


def cached_in(folder):
    return body(
        f"(file := Path({folder}, 'cache', str(hash(tuple(items))))).parent.mkdir(parents=True, exist_ok=True)",
        "file.exists() or file.write_text(str(sum(items)))",
        "return int(file.read_text())",
        top="import os, tempfile\nfrom pathlib import Path",
    )


def test_code_and_builds_write_only_to_their_own_side(tmp_path):
    emptying = body(
        "[file.unlink() for file in Path('linked').glob('*')]", "return sum(items)", top="from pathlib import Path"
    )
    build = """
        import os, pathlib
        pathlib.Path("src/mylib/_version.py").write_text("built = True")
        (target := pathlib.Path(os.environ["CARGO_TARGET_DIR"])).mkdir(exist_ok=True)
        (target / "binary").write_text("built")
    """
    mine = {"local/data": "mine", "src/mylib/_version.py": "mine = True"}
    project = Project(tmp_path, {**packaged(), **mine, LIBRARY: emptying, "build.py": build})
    (project.folder / "linked").symlink_to(project.folder / "local")
    commit_all(project.folder)
    assert project.gate("--copy", "local", CARGO_TARGET_DIR=str(project.home / "target"))[:2] == PASSES


def test_a_tracked_folder_that_is_now_a_link_is_not_written_through(tmp_path):
    project = Project(tmp_path, {"data/kept": "mine"})
    (project.folder / "data").rename(project.home / "data")
    (project.folder / "data").symlink_to(project.home / "data")
    assert project.gate()[:2] == PASSES


def test_an_installed_namespace_package_beside_another_of_its_namespace(tmp_path):
    bench = BENCH.replace("from mylib", "import acme.other\nfrom acme.sums")
    project = Project(tmp_path, {**packaged(), LIBRARY: None, "src/acme/sums.py": SUM, BENCH_FILE: bench})
    project.edit({"src/acme/sums.py": OFF_BY_ONE})
    project.install({"acme/sums.py": OFF_BY_ONE})
    write_files(project.site_packages, {"acme/other.py": "", "other-1.dist-info/RECORD": "acme/other.py,,"})
    assert project.gate()[:2] == CHANGED


def test_an_installed_package_that_spawns_a_pool(tmp_path):
    project = Project(tmp_path, {**packaged(), LIBRARY: POOL})
    project.edit({LIBRARY: (changed := POOL.replace("add(items): return sum(items)", "add(items): return -1"))})
    project.install({"mylib/__init__.py": changed})
    assert project.gate()[:2] == CHANGED


def test_an_editable_install_whose_finder_comes_first(tmp_path):
    """That is how scikit-build-core and meson-python make one."""
    project = Project(tmp_path, packaged())
    project.install({"_editable.py": FINDER.format(str(project.folder / LIBRARY)), "_editable.pth": "import _editable"})
    project.edit({LIBRARY: OFF_BY_ONE})
    assert project.gate()[:2] == CHANGED


def test_a_module_that_only_the_installed_copy_has_cannot_be_imported(tmp_path):
    project = Project(tmp_path, {**packaged(), "src/extra.py": "", LIBRARY: "import extra\n" + SUM})
    project.install({"extra.py": "", "mylib/__init__.py": SUM})
    project.edit({"src/extra.py": None})
    assert project.gate()[:2] == (1, {"speed": "broken"})


@pytest.mark.parametrize(
    ("files", "edit"),
    [
        (
            {"build.py": BUILDS_A_LIBRARY, LIBRARY: LOADS_A_LIBRARY, "add.c": "int add(int n) { return n; }"},
            {"add.c": "int add(int n) { return n + 1; }"},
        ),
        (
            {"build.py": f"open({LIBRARY!r}, 'w').write({SUM!r})"},
            {"build.py": f"open({LIBRARY!r}, 'w').write({OFF_BY_ONE!r})"},
        ),
        (
            {
                LIBRARY: body("return open(__path__[0] + '/a.txt').read() if len(items) == 3 else 0"),
                "src/mylib/a.txt": "a",
            },
            {"src/mylib/a.txt": "b"},
        ),
    ],
    ids=["a library that it loads", "a build script", "data that few inputs read"],
)
def test_a_change_that_is_in_no_module(tmp_path, files, edit):
    project = Project(tmp_path, packaged() | files)
    project.edit(edit)
    assert project.gate()[:2] == CHANGED


def test_a_submodule_whose_edits_git_ignores(tmp_path):
    write_files(tmp_path / "inner", {"__init__.py": SUM})
    commit_all(tmp_path / "inner")
    project = Project(tmp_path, {LIBRARY: "from mylib.inner import total"})
    git(project.folder, "submodule", "add", "../inner", "src/mylib/inner")
    git(project.folder, "config", "--file", ".gitmodules", "submodule.src/mylib/inner.ignore", "dirty")
    commit_all(project.folder)
    project.edit({"src/mylib/inner/__init__.py": OFF_BY_ONE})
    assert project.gate()[:2] == CHANGED


@pytest.mark.parametrize(
    "folder",
    ["'local'", "Path.home()", "os.environ['XDG_CACHE_HOME']", "tempfile.gettempdir()", "os.environ['MYLIB_CACHE']"],
)
def test_the_sides_share_no_cache(tmp_path, folder):
    project = Project(tmp_path, {LIBRARY: cached_in(folder), "local/kept": ""})
    project.edit({LIBRARY: cached_in(folder).replace("sum(items)", "sum(items) + 1")})
    variables = {"XDG_CACHE_HOME": str(project.home / "cache"), "MYLIB_CACHE": str(project.folder / "local")}
    assert project.gate(**variables)[:2] == CHANGED


def test_two_packages_in_one_repository(tmp_path):
    files = {"one/src/mylib/__init__.py": "from core import total", "two/src/core/__init__.py": SUM, LIBRARY: None}
    project = Project(tmp_path, packaged("mylib", "one/") | packaged("core", "two/") | files)
    project.edit({"two/src/core/__init__.py": OFF_BY_ONE})
    write_files(project.site_packages, {"core/__init__.py": SUM, "core-1.dist-info/RECORD": "core/__init__.py,,"})
    assert project.gate()[:2] == CHANGED


def test_a_project_that_reads_its_own_version_and_has_odd_files(tmp_path):
    settings = SETUPTOOLS["pyproject.toml"] + 'classifiers = ["Framework :: Sphinx :: Extension"]\n'
    library = f"import importlib.metadata\nassert importlib.metadata.version('mylib') == '1'\n{SUM}"
    script = f"open({str(tmp_path / 'home/was-run')!r}, 'w')"
    project = Project(tmp_path, {"pyproject.toml": settings, LIBRARY: library, "scripts/setup.py": script})
    for name, target in (("scripts/pyproject.toml", "nowhere"), ("loop", "loop")):
        (project.folder / name).symlink_to(target)
    commit_all(project.folder)
    project.edit({LIBRARY: library + "# A comment.\n"})
    assert project.gate()[:2] == PASSES


def test_an_application_that_setuptools_cannot_package_is_imported_as_it_is(tmp_path):
    project = Project(tmp_path, {**SETUPTOOLS, LIBRARY: None, "mylib.py": SUM, "main.py": ""})
    shutil.rmtree(project.folder / "src")
    project.edit({"mylib.py": OFF_BY_ONE})
    status, rulings, output = project.gate()
    assert (status, rulings) == CHANGED and "its source was imported as it is" in output


def test_a_build_sees_the_tags_and_a_hooks_variables_lead_nowhere(tmp_path):
    build = "import subprocess; assert subprocess.check_output(['git', 'describe', '--tags']).startswith(b'v1')"
    project = Project(tmp_path, {**packaged(), "build.py": build})
    git(project.folder, "tag", "v1")
    project.edit({"new.txt": ""})
    store = project.folder / ".git"
    assert project.gate(GIT_DIR=str(store), GIT_INDEX_FILE=str(store / "index"))[:2] == PASSES


def test_a_sparse_checkout_lacks_nothing(tmp_path):
    project = Project(tmp_path, {LIBRARY: f"open('data/a.txt')\n{SUM}", "data/a.txt": ""})
    git(project.folder, "sparse-checkout", "set", "src", "benchmarks")
    assert not (project.folder / "data").exists() and project.gate()[:2] == PASSES


def test_a_missing_ignored_file_is_named_and_can_be_copied(tmp_path):
    project = Project(tmp_path, {**packaged(), LIBRARY: f"open('local/a.txt')\n{SUM}", "local/a.txt": ""})
    for command in (("gate",), ("check", BENCH_FILE)):
        done = project.run(*command)
        output = done.stdout + done.stderr
        assert done.returncode == 2 and "--copy local/a.txt" in output and "mistake" not in output, output
    project.edit({"pyproject.toml": packaged()["pyproject.toml"] + '[tool.maskbench]\ncopy = ["local", "src"]'})
    project.edit({LIBRARY: f"open('local/a.txt')\n{OFF_BY_ONE}"})
    assert project.gate()[:2] == CHANGED, "a tracked file is not copied over the base's"


def test_a_file_that_the_wheel_leaves_out_is_named(tmp_path):
    reading = f"open(__file__.replace('__init__.py', 'words'))\n{SUM}"
    status, _, output = Project(tmp_path, {**packaged(), LIBRARY: reading, "src/mylib/words": ""}).gate()
    assert status == 2 and "src/mylib/words in the installed package, and the wheel does not hold it" in output


def test_a_missing_ignored_module_is_named(tmp_path):
    project = Project(tmp_path, {LIBRARY: f"from ._version import *\n{SUM}", "src/mylib/_version.py": ""})
    status, _, output = project.gate()
    assert status == 2 and "--copy src/mylib/_version.py" in output


@pytest.mark.parametrize(
    ("settings", "args", "words"),
    [
        ("", ["--copy", "nonesuch"], "nonesuch, which does not exist"),
        ("", ["--copy", "../home"], "outside this repository"),
        ('[tool.maskbench]\ncopy = "local"', [], "must be a list of paths"),
        ('[tool.maskbench]\ncoppy = ["local"]', [], "did you mean copy"),
    ],
)
def test_a_bad_path_to_copy(tmp_path, settings, args, words):
    status, _, output = Project(tmp_path, {"pyproject.toml": settings}).gate(*args)
    assert status == 2 and words in output


def test_a_failed_build_is_named(tmp_path):
    project = Project(tmp_path, packaged())
    project.edit({"build.py": "raise SystemExit('error: no compiler')"})
    status, rulings, output = project.gate("--accept", "speed")
    assert (status, rulings) == (1, {"the project": "does not build"}) and "no compiler" in output
    assert "does not build: error: no compiler" in project.run("check", BENCH_FILE).stderr
    commit_all(project.folder)
    assert project.gate()[:2] == (2, {"the project": "builds on neither side"})
    project.edit({"build.py": None})
    assert project.gate()[:2] == (1, {"total": "the base cannot run it"})


@pytest.mark.parametrize(
    "files", [{"large.txt": "x" * 2**20}, {BENCH_FILE: BENCH.replace("return (", "return (bytes(2**20),) or (")}]
)
def test_a_full_disk_is_named(tmp_path, files):
    """A limit on a file's size stands in for a full disk, which only root can arrange."""
    folder = Project(tmp_path, files).folder
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (2**19, 2**19))
    options = {"env": environment(PYTHONDONTWRITEBYTECODE="1"), "preexec_fn": limit}
    done = subprocess.run([*COMMAND, "gate"], cwd=folder, capture_output=True, text=True, **options)
    assert done.returncode == 2 and "is full" in done.stderr and "mistake" not in done.stderr, done.stderr


def test_it_refuses_if_the_old_side_reads_data_of_the_working_tree(tmp_path):
    library = body(f"return open({str(tmp_path / 'project/a.txt')!r}).read()")
    project = Project(tmp_path, {LIBRARY: library, "a.txt": "a"})
    assert project.gate()[:2] == PASSES
    project.edit({"a.txt": "b"})
    status, _, output = project.gate()
    assert status == 2 and "the old side read a.txt of the working tree" in output


def test_a_timed_call_is_not_audited(tmp_path):
    library = body("open(LOG, 'a').write(str(int('MASKBENCH_AUDIT' in os.environ)))", "return 0", top="import os")
    assert Project(tmp_path, {LIBRARY: f"LOG = {str(tmp_path / 'log')!r}\n{library}"}).gate()[:2] == PASSES
    checked, _, timed = (tmp_path / "log").read_text().partition("0")
    assert checked and timed and "1" not in timed


@pytest.mark.parametrize("in_git", [True, False])
def test_why_and_check_use_the_working_tree_and_not_an_installed_copy(tmp_path, in_git):
    slow = body("return sum(item for item in items for _ in range(2000)) // 2000")
    project = Project(tmp_path, {**packaged(), LIBRARY: slow, BENCH_FILE: BENCH + "EXAMPLES = [(([1, 2],), 3)]"})
    project.install({"mylib/__init__.py": OFF_BY_ONE})
    if not in_git:
        shutil.rmtree(project.folder / ".git")
    assert project.run("check", BENCH_FILE).returncode == 0
    [profile] = json.loads(project.run("why", BENCH_FILE, "total", "--json").stdout)
    assert profile["lines"][0]["file"] == LIBRARY and "range(2000)" in profile["lines"][0]["text"]
