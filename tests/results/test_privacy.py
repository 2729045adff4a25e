"""No file that is written for publishing names this machine's folders or its host."""

import platform
import sys
from pathlib import Path

import pytest
from conftest import cli, write_files

from maskbench import load
from maskbench.results.privacy import for_publishing
from maskbench.results.verdicts import CheckResult

DOUBLE = "SIZES = (2,)\ndef reference(n: int) -> int: return 2 * n\ndef generate(size, rng): return (size,)\n"


@pytest.mark.parametrize(
    ("message", "published"),
    [
        ('File "/home/Ann Lee/work/a.py", line 3', 'File ".../a.py", line 3'),
        ("/usr/include/vector:3:1: error", ".../vector:3:1: error"),
        (f"No such file: '{Path.home()}/data.txt'", "No such file: '~/data.txt'"),
        (f"{sys.prefix}/bin/python failed on a-host.", "(python)/bin/python failed on (host)."),
        ("1/2, and/or, https://example.org/usr/bin, /api/v1", "1/2, and/or, https://example.org/usr/bin, /api/v1"),
    ],
)
def test_messages(monkeypatch, tmp_path, message, published):
    monkeypatch.setattr(platform, "node", lambda: "a-host")
    monkeypatch.chdir(tmp_path)
    assert for_publishing(CheckResult("p", "a.py", message=message)).message == published


def test_an_input_that_looks_like_a_path_is_kept():
    result = CheckResult("p", "a.py", input=["/usr/bin/../lib"], expected="/usr/lib")
    assert for_publishing(result) == result


def test_crashes_in_files_of_one_name_outside_the_working_folder(tmp_path):
    crash = "import sys\ndef solve(n): open(sys.executable + '.none')"
    write_files(tmp_path, {"here/double.py": DOUBLE, "secret/a/mine.py": crash, "secret/b/mine.py": crash})
    files = sorted(tmp_path.glob("secret/*/mine.py"))
    cli("run", "double.py", *files, "--variants", "none", "--out", "out", cwd=tmp_path / "here")
    written = "".join(file.read_text() for file in (tmp_path / "here/out").rglob("*") if file.is_file())
    assert "FileNotFoundError" in written and str(tmp_path) not in written and sys.prefix not in written
    assert {row["name"] for row in load(tmp_path / "here/out").rows()} == {".../mine.py", "...2/mine.py"}
