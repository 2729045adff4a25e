"""Keep a failing input that is too long to show, in a file that outlasts the run."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

MOST_CHARACTERS_SHOWN = 1500  # about twenty lines, past which a file is easier to use
# Enough for the failures of one run of a test suite, or of a whole class. Only a pickle can be huge.
MOST_KEPT = {".pickle": 10, ".txt": 500}


def save_input(content: bytes, suffix: str, folder: Path) -> Path:
    """Write the input to a file that is named by its content, and delete this user's oldest such files."""
    prefix = f"maskbench-input-{os.getuid()}-"
    file = folder / f"{prefix}{hashlib.sha256(content).hexdigest()[:16]}{suffix}"
    # Another user could put a link at that name, so the file is written elsewhere and then renamed.
    with tempfile.TemporaryDirectory(dir=folder) as private:
        (written := Path(private, file.name)).touch(0o600)
        written.write_bytes(content)
        written.replace(file)
    with suppress(OSError):  # another run may be deleting them too
        for old in sorted(folder.glob(f"{prefix}*{suffix}"), key=os.path.getmtime)[: -MOST_KEPT[suffix]]:
            old.unlink()
    return file
