"""Every question that a result put to the disk, so that the cache can ask them again."""

from __future__ import annotations

from sb3lint.project.disk import Disk
from sb3lint.project.modules import module_kind

CONTENT, MODULE, MANIFESTS, INSTALLED, ROOT, MENTIONS = "c", "m", "d", "i", "r", "x"
USERS, STATUS, MODELS, ENVIRONMENT = "u", "s", "z", "e"

Question = tuple[str, ...]
"""One of the kinds above, then its arguments."""


class Inputs:
    """Reads the disk, and remembers each answer."""

    def __init__(self, disk: Disk) -> None:
        self.disk = disk
        self.answers: dict[Question, str] = {}
        self.warnings: list[str] = []
        self._others: dict[Inputs, None] = {}

    def read(self, path: str) -> bytes | None:
        data = self.disk.read(path)
        self.note((CONTENT, path), self.disk.digest(path))
        return data

    def module_kind(self, stem: str) -> str:
        answer = self.answers.get((MODULE, stem))
        return self.note((MODULE, stem), module_kind(self.disk, stem)) if answer is None else answer

    def note(self, question: Question, answer: str) -> str:
        self.answers.setdefault(question, answer)
        return answer

    def absorb(self, other: Inputs) -> None:
        for question, answer in other.answers.items():
            self.note(question, answer)
        self.warnings += [warning for warning in other.warnings if warning not in self.warnings]

    def rest_on(self, other: Inputs) -> None:
        """Whatever the other has asked, or asks later, matters here too."""
        self._others[other] = None

    def gathered(self) -> Inputs:
        """These, and all that they rest on."""
        found, seen, pending = Inputs(self.disk), {self}, [self]
        for each in pending:
            found.answers.update(each.answers)
            found.warnings += [text for text in each.warnings if text not in found.warnings]
            pending += [other for other in each._others if other not in seen]
            seen.update(each._others)
        return found
