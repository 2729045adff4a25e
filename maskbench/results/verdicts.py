"""The result of checking one entrant, as `maskbench check --json` prints it."""

from typing import Any

from msgspec import Struct

from maskbench.text.wording import answer_text, input_text
from maskbench.worker.outcome import Verdict


class Finding(Struct):
    code: str
    message: str


class Checked(Struct):
    problem: str
    name: str
    verdict: Verdict = "ok"
    input: list[Any] | None = None
    expected: Any = None
    got: Any = None
    diagnosis: list[Finding] = []
    cases: int = 0
    skipped: int = 0
    message: str | None = None  # the compiler's output, the traceback or the limit passed

    @property
    def is_fault(self) -> bool:
        return self.verdict not in ("ok", "not_installed")

    def evidence(self) -> str:
        if self.input is None:
            return ""
        parts = [f"expected {answer_text(self.expected)}"] if self.expected is not None else []
        if self.verdict == "wrong":
            parts.append(f"got {self.got!r}" if isinstance(self.got, str) else f"got {answer_text(self.got)}")
        return f"at {input_text(self.input)}" + (": " + ", ".join(parts) if parts else "")
