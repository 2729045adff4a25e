"""Gate real commits that were meant to change no behaviour, and print each ruling. The factor keeps time out of it.

Run it with a folder that holds a clone of each library in commits.toml: python gate_each.py FOLDER [WORD]
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

BENCH_FILE = """{helpers}
SIZES = (4, 30)
FUNCTIONS = {{"call": {call}}}
def generate(size, rng):
    return {input}
"""


def ruling_on(clone: Path, commit: str, bench_file: str) -> str:
    """Return what the gate says of this commit against its parent."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clone, scratch], check=True)
        subprocess.run(["git", "checkout", "-q", commit], cwd=scratch, check=True)
        (file := Path(scratch, "benchmarks/touched.py")).parent.mkdir(exist_ok=True)
        file.write_text(bench_file)
        command = [sys.executable, "-P", "-m", "maskbench", "gate", "HEAD^", str(file), "--factor", "1000", "--json"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
    if not done.stdout:
        return f"status {done.returncode}: {done.stderr}"
    [row] = json.loads(done.stdout)["rulings"][:1]
    verdict = f"FAILS, {row['ruling']}" if done.returncode else f"passes on {row['compared']} inputs"
    return f"{verdict}: {row['reason']}" if row["reason"] else verdict


if __name__ == "__main__":
    for library, listed in tomllib.loads(Path(__file__).with_name("commits.toml").read_text()).items():
        for commit in listed["commits"]:
            if all(word in f"{library} {commit['id']}" for word in sys.argv[2:]):
                text = BENCH_FILE.format(helpers=listed["helpers"], **commit)
                print(
                    f"{library} {commit['id']}: {ruling_on(Path(sys.argv[1], library), commit['id'], text)}", flush=True
                )
