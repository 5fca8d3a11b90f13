"""Gathering what one file's versions follow from, each piece only once it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sb3lint.project import witnesses
from sb3lint.project.archives import SavedModel
from sb3lint.project.environments import Environment
from sb3lint.project.witnesses import Kind, Witness
from sb3lint.sources.document import Document


@dataclass
class Evidence:
    document: Document
    root: Path
    environment: Environment | None
    models: Iterable[SavedModel]
    """The nearest and newest first."""
    installed: Callable[[str], str]
    """The version of a distribution beside sb3lint, or the empty string."""
    gyms: Callable[[], Collection[str]]
    """Which of `gym` and `gymnasium` the code imports."""
    imports: Callable[[str], bool]
    """Whether any of the project's files imports this package from outside."""

    def witnesses(self) -> Iterator[Witness]:
        """In order of precedence."""
        if self.environment and not self.environment.is_own:
            yield witnesses.of_environment(self.environment)
        yield from self.traces
        yield self._beside

    @cached_property
    def _beside(self) -> Witness:
        versions = {key: self.installed(name) for key, name in witnesses.DISTRIBUTIONS.items()}
        if self.environment and self.environment.is_own:
            forks = witnesses.of_environment(self.environment).forks
            return Witness(Kind.ACTIVE_BESIDE, "installed", versions, forks)
        return Witness(Kind.BESIDE, "installed", versions)

    @cached_property
    def traces(self) -> list[Witness]:
        log = "\n".join(run.log for run in self.document.saved_runs.values()).strip()
        logs = [witnesses.of_log(log)] if log else []
        models = (
            witnesses.of_model(model, Path(model.path).relative_to(self.root).as_posix())
            for model in self.models
        )
        found = (next(filter(self._could_have_run, each), None) for each in (logs, models))
        return list(filter(None, found))

    def _could_have_run(self, trace: Witness) -> bool:
        """SB3 records each gym that is installed, and before version 2 it took no Gymnasium."""
        if trace.versions.get("sb3", "").startswith(("0.", "1.")):
            return "gymnasium" not in self.gyms()
        return not trace.is_complete or "gym" in trace.versions or self.gyms() != {"gym"}
