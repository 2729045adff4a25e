"""Import a suite's module once on each side, and fork a worker for each of its benchmarks, as asv's own runner does."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext

from maskbench.protocol.requests import BecomeLauncher, ImportSuite, Surroundings
from maskbench.supervising.launcher import Launcher, current_launchers
from maskbench.supervising.process import START_SECONDS, Process
from maskbench.system.environment import Environment

SECONDS_TO_IMPORT_A_SUITE = 600  # which may build all its inputs as it is imported


class _SuiteLauncher(Launcher):
    """A worker that has imported one module, and has then become a launcher."""

    def __init__(self, host: Process, module: bytes) -> None:
        super().__init__(None)
        self._host, self._connection, self.module = host, host.connection, module
        self.workers = set[int]()

    def _surroundings(self, variables: Mapping[str, str]) -> Surroundings:
        return Surroundings(None, None, None)  # as the import left them

    def _keep_running(self) -> None:
        """Do nothing, since one that has ended is replaced by the `Importer`."""

    def launch(self, descriptors: list[int], variables: dict[str, str]) -> int:
        self.workers.add(pid := super().launch(descriptors, variables))
        return pid

    def reap(self, pid: int) -> int | None:
        self.workers.discard(pid)
        return super().reap(pid)

    def stop(self) -> None:
        self.is_stopped = True
        self._host.close()


class Importer:
    """Starts processes that have imported one module of a suite on one side."""

    def __init__(self, module: bytes, environment: Environment | None, new_process: Callable[[], Process]) -> None:
        self.module, self._environment, self._new_process = module, environment, new_process
        self._shared = current_launchers()

    def start_by_forking(self, process: Process) -> bool:
        """Start the process as a fork of one that has imported the module, and return whether that could be done."""
        process.close()
        with self._shared.of(self._environment).importing if self._shared else nullcontext():
            if (launcher := self._launcher()) is None:
                return False
            launcher.is_stopped = process.start(launcher).verdict != "ok"  # an entrant may have killed it
            return not launcher.is_stopped

    def _launcher(self) -> Launcher | None:
        """Return the side's launcher for this module. It takes the place of the last module's, if that is idle."""
        if self._shared is None:
            return None
        if isinstance(last := self._shared.of_suites.get(self._environment), _SuiteLauncher):
            if last.module == self.module and not last.is_stopped:
                return last
            if last.workers:
                return None
            last.stop()
        host = self._new_process()
        if (outcome := host.start()).verdict == "ok":
            outcome = host.ask(SECONDS_TO_IMPORT_A_SUITE, ImportSuite(self.module))
        if outcome.verdict == "ok" and host.ask(START_SECONDS, BecomeLauncher()).answer:
            self._shared.of_suites[self._environment] = launcher = _SuiteLauncher(host, self.module)
            return launcher
        host.close()
        return None
