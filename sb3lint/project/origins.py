"""Whether a URL leads to a library's own code, or to a fork of it."""

from __future__ import annotations

import re

_REPOSITORY = re.compile(r"[:/]([\w.-]+)/([\w-]+)(?:\.git)?(?:@|(?:/-)?/archive/|/?$)")
_VERSION_CONTROL = re.compile(r"(?:git|hg|svn|bzr)[+@:]|.*/archive/")
_MAKERS = ("dlr-rm", "stable-baselines-team", "farama-foundation", "openai", "hill-a")


def repository_name(url: str) -> str | None:
    match = _repository(url)
    return match[2] if match else None


def is_fork(url: str) -> bool:
    """A wheel or a source release is none, wherever it is kept."""
    if not _VERSION_CONTROL.match(url):
        return False
    match = _repository(url)
    owner, name = (match[1].lower(), match[2]) if match else ("", "")
    return owner not in _MAKERS and (owner, name) != ("araffin", "sbx")


def _repository(url: str) -> re.Match[str] | None:
    return _REPOSITORY.search(re.split("[#?]", url)[0])
