"""maskbench history on a project's bench files."""

import json
import platform
import shutil
import signal
import subprocess
import sys
import uuid

import pytest
from conftest import COMMAND, FIXTURES, environment, running_with, wait_until
from projects import LIBRARY, OFF_BY_ONE, SUM, Project, body, commit_all, git, packaged

from maskbench import results
from maskbench.changes.history import asv_site


def commit(project, files, message="A"):
    project.edit(files)
    commit_all(project.folder, message)
    return git(project.folder, "rev-parse", "HEAD")


def history_in(project):
    [run] = project.folder.glob("reports/runs/*/")
    return run, results.load(run / "history.json")


def test_an_accepted_change_a_readme_and_nothing_private_in_a_sha_256_repository(tmp_path):
    counting = f"open({str(tmp_path / 'builds')!r}, 'a').write('.')"
    project = Project(tmp_path, {**packaged(), "build.py": counting, "README.md": ""})
    shutil.rmtree(project.folder / ".git")
    git(project.folder, "init", "-q", "--object-format=sha256")
    first = commit(project, {})
    readme = commit(project, {"README.md": "Words."})
    broken = commit(project, {LIBRARY: body("open(sys.base_prefix + '/nonesuch')", top="import sys")})
    accepted = commit(project, {LIBRARY: OFF_BY_ONE}, "Count from one\n\nGate-Accept: total")
    done = project.run("history", "HEAD~3..HEAD", "--factor", 1000)
    run, history = history_in(project)
    [series] = history.series
    assert done.returncode == 0 and list(series.seconds) == [first, readme, accepted], done.stderr
    assert list(series.gaps) == [broken] and "changed answer" in series.accepted[accepted]
    assert (tmp_path / "builds").read_text() == "." * 4, "the working tree, and each commit but the README's"
    published = {str(file.relative_to(run)): file.read_bytes() for file in run.rglob("*") if file.is_file()}
    assert b"Accepted: changed answer" in published["index.html"]
    for private in (str(tmp_path), sys.base_prefix, f'"{platform.node()}"', f"machine-{platform.node()}/"):
        assert not [name for name, content in published.items() if private in name or private.encode() in content]


@pytest.mark.parametrize(("named", "published"), [("example", "example"), (None, "machine-1")])
def test_asvs_site_names_a_machine_only_as_the_user_did(tmp_path, monkeypatch, named, published):
    monkeypatch.setenv("HOME", str(tmp_path))
    if named:
        (tmp_path / ".asv-machine.json").write_text(json.dumps({"version": 1, named: {"machine": named}}))
    asv_site._copy_for_publishing(FIXTURES / "1.2.0/asv-results-of-a-bench-file", tmp_path / "copy")
    stored = [json.loads(file.read_text()) for file in tmp_path.glob(f"copy/{published}/[0-9]*.json")]
    assert len(stored) == 4 and {each["params"]["machine"] for each in stored} == {published}
    assert "opt" not in json.dumps(stored)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("during", ["build.py", LIBRARY])
def test_an_interrupt_leaves_no_process_and_no_folder(tmp_path, number, during):
    started = tmp_path / "started"
    stalling = f"import subprocess\nsubprocess.run('touch {started}; sleep 99', shell=True, start_new_session=True)\n"
    project = Project(tmp_path, {**packaged(), during: stalling + SUM})
    project.edit({during: SUM})
    (tmp_path / "temporary").mkdir()
    variables = environment(MARKER=(marker := str(uuid.uuid4())), TMPDIR=str(tmp_path / "temporary"))
    with subprocess.Popen(
        [*COMMAND, "history"], cwd=project.folder, env=variables, stderr=subprocess.DEVNULL
    ) as process:
        wait_until(lambda: started.exists() or process.poll() is not None)
        assert started.exists()
        process.send_signal(number)
    wait_until(lambda: not running_with(marker), 20)
    assert not list((tmp_path / "temporary").iterdir())
