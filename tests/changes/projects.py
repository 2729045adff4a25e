"""Small projects for the gate's tests, and an environment to install them in."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

from conftest import BRIEF_COMMAND, environment, write_files

LIBRARY, BENCH_FILE = "src/mylib/__init__.py", "benchmarks/speed.py"
SUM = "def total(items):\n    return sum(items)\n"
OFF_BY_ONE = SUM.replace("sum(items)", "sum(items) + 1")
GENERATE = "def generate(size, rng):\n    return ([rng.randrange(100) for _ in range(size)],)\n"
BENCH = f"from mylib import total\nSIZES = (2, 4)\nFUNCTIONS = [total]\n{GENERATE}"
SETUPTOOLS = {"pyproject.toml": '[project]\nname = "mylib"\nversion = "1"\n'}
# A build backend in the project's own tree, which is far quicker than setuptools. It runs build.py if there is one.
BACKEND = """
import pathlib, runpy, zipfile

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    if pathlib.Path("build.py").exists():
        runpy.run_path("build.py")
    name = pathlib.Path("name.txt").read_text()
    files = {str(file.relative_to("src")): file.read_bytes() for file in pathlib.Path("src").rglob("*.*")}
    files[f"{name}-1.dist-info/METADATA"] = f"Metadata-Version: 2.1\\nName: {name}\\nVersion: 1\\n"
    files[f"{name}-1.dist-info/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[f"{name}-1.dist-info/RECORD"] = "".join(f"{each},,\\n" for each in files)
    with zipfile.ZipFile(pathlib.Path(wheel_directory, wheel := f"{name}-1-py3-none-any.whl"), "w") as archive:
        for each, content in files.items():
            archive.writestr(each, content)
    return wheel
"""


def packaged(name="mylib", folder=""):
    settings = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    return {f"{folder}pyproject.toml": settings, f"{folder}backend.py": BACKEND, f"{folder}name.txt": name}


def body(*lines, top=""):
    return f"{top}\ndef total(items):\n" + "".join(f"    {line}\n" for line in lines)


def git(folder, *args):
    who = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "protocol.file.allow=always"]
    return subprocess.run(["git", *who, *args], cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def commit_all(folder, message="A"):
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-qm", message)


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def state_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


class Project:
    """A repository with one commit. Its user has a home, and an environment that sees the packages of ours."""

    def __init__(self, parent, files=None):
        self.folder, self.home, self.venv = parent / "project", parent / "home", parent / "venv"
        self.home.mkdir()
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.venv], check=True)
        self.site_packages = Path(sysconfig.get_path("purelib", vars={"base": self.venv}))
        (self.site_packages / "ours.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
        self.edit({LIBRARY: SUM, BENCH_FILE: BENCH, ".gitignore": "local/\n_version.py\n", **(files or {})})
        commit_all(self.folder)

    def edit(self, files):
        """A text of None deletes the file."""
        write_files(self.folder, {name: text or "" for name, text in files.items()})
        for name in (name for name, text in files.items() if text is None):
            (self.folder / name).unlink()

    def install(self, files, name="mylib"):
        """Put these files in the user's environment, as pip would from this folder."""
        origin = json.dumps({"url": self.folder.as_uri(), "dir_info": {}})
        details = {"METADATA": f"Name: {name}\nVersion: 0", "direct_url.json": origin}
        files = files | {f"{name}-0.dist-info/{each}": text for each, text in details.items()}
        write_files(
            self.site_packages, files | {f"{name}-0.dist-info/RECORD": "".join(f"{each},,\n" for each in files)}
        )

    def run(self, *args, **variables):
        """Run a command, which may change no file of the user's."""
        before = [state_of(each) for each in (self.folder, self.home)]
        command = [self.venv / "bin/python", "-P", *BRIEF_COMMAND[1:], *map(str, args)]
        variables = environment(HOME=str(self.home), **variables)
        done = subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, text=True, timeout=300)
        assert args[0] == "history" or [state_of(each) for each in (self.folder, self.home)] == before
        return done

    def gate(self, *args, **variables):
        """Return the status, each function's ruling, and all that was printed. The factor keeps time out of it."""
        done = self.run("gate", "--json", "--factor", 1000, *args, **variables)
        rows = json.loads(done.stdout)["rulings"] if done.stdout else []
        rulings = {row["function"] or row["job"]: row["ruling"] for row in rows}
        timed = {row["function"]: "timed" for row in rows if row["ratio"] and not (row["status"] or row["accepted"])}
        return done.returncode, rulings | timed, done.stdout + done.stderr
