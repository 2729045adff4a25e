"""Where an entrant's time goes, for use from Python."""

from maskbench.results import ProblemResult
from maskbench.results.profiles import Line, Profile


class Why:
    """It prints as source with each line's share of the time, which a notebook shows in colour."""

    def __init__(self, profiles: list[Profile], size_name: str, race: ProblemResult | None = None) -> None:
        self._profiles, self._size_name, self._race = profiles, size_name, race

    @property
    def lines(self) -> list[Line]:
        """Return the lines, the largest share first. Each has file, number, text, share (0 to 1) and runs."""
        return list(self._profiles[0].lines)

    @property
    def size(self) -> int | None:
        return self._profiles[0].size

    @property
    def findings(self) -> list[str]:
        return [*self._profiles[0].findings, *self._contrast()]

    def _contrast(self) -> list[str]:
        from maskbench.profiling.wording import contrast

        return contrast(*self._profiles) if len(self._profiles) == 2 else []

    def __repr__(self) -> str:
        from maskbench.report.profiles import hot_lines, profiles_text

        return profiles_text(
            [hot_lines(each, self._size_name, self._race) for each in self._profiles], self._contrast()
        )

    def _repr_html_(self) -> str:
        from maskbench.report.profiles import hot_lines, profiles_html

        return profiles_html(
            [hot_lines(each, self._size_name, self._race) for each in self._profiles], self._contrast()
        )
