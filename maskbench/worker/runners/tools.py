"""The runner for a generator or a checker, which is started with arguments, as a shell would start it."""

import subprocess
import tempfile
from pathlib import Path
from time import perf_counter

from maskbench.entrants.runnables import Tool, ToolCall, ToolResult
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import LoadEntrant, Probe
from maskbench.system import platforms
from maskbench.worker.runners import Runner
from maskbench.worker.runners.streams import Output

_MOST_BYTES_OF_ERRORS = 1 << 16


def load_tool(runnable: Tool, request: LoadEntrant) -> Runner:
    """Return the runner. The tool runs where the user is, and the files that it is given lie in its own folder."""
    folder = Path(tempfile.mkdtemp(dir=runnable.folder))

    def run(call: ToolCall, fresh: bool, probe: Probe) -> Outcome:
        files = [folder / f"{number}.txt" for number in range(len(call.texts))]
        for file, text in zip(files, call.texts, strict=True):
            file.write_text(text, "utf-8", "replace")
        command = platforms.with_a_large_stack([*runnable.command, *call.words, *map(str, files)])
        start, output = perf_counter(), Output()
        with (folder / "errors").open("w+b") as errors:
            with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors) as process:
                assert process.stdout
                while output.read_from(process.stdout.fileno()):
                    pass
            errors.seek(0)
            said = errors.read(_MOST_BYTES_OF_ERRORS).decode(errors="replace")
        result = ToolResult(process.returncode, output.text(), said.replace(f"{folder}/", ""))
        return Outcome(answer=result, seconds=perf_counter() - start, is_one_thread=False)

    return Runner(run)
