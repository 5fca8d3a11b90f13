"""The requirements that a notebook's shell commands install."""

from __future__ import annotations

import re
from collections.abc import Iterator

_WORD = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|"'])+|[;&|\n]""")
_PIP = re.compile(r"(?:.*[/\\])?(?:pip[\d.]*(?:\.exe)?|uv)")
_CONDA = re.compile(r"(?:.*[/\\])?(?:conda|mamba|micromamba)")
_REDIRECTION = re.compile(r"\d?[<>]+")
_CONDA_PIN = re.compile(r"([\w.-]+)=(\d[^=]*?)(?:\.?\*)?(?:=.*)?")
_TAKES_VALUE = frozenset(
    """-C -c -f -i -n -p -r -t --abi --cache-dir --channel --config-settings --constraint
    --default-timeout --extra-index-url --find-links --global-option --implementation --index-url
    --install-option --log --name --no-binary --only-binary --platform --prefix --progress-bar
    --proxy --python --python-version --requirement --retries --root --root-user-action --src
    --target --timeout --trusted-host --upgrade-strategy --use-deprecated --use-feature --file
    """.split()  # noqa: SIM905
)


def requirements(script: str) -> Iterator[str]:
    """What the `pip install` and `conda install` commands of a shell script name, pip-style."""
    command: list[str] = []
    in_comment = False
    for word in _WORD.findall(re.sub(r"\\\r?\n", " ", script) + "\n"):
        in_comment = word != "\n" and (in_comment or word[0] == "#")
        if in_comment:
            continue
        if word in ";&|\n":
            yield from _installed_by(command)
            command = []
        else:
            command.append(word)


def _installed_by(words: list[str]) -> Iterator[str]:
    if "install" not in words or words[0] == "echo":
        return
    verb = words.index("install")
    is_conda = any(_CONDA.fullmatch(word) for word in words[:verb])
    is_pip = any(_PIP.fullmatch(word) for word in words[:verb])
    if not (is_conda or is_pip):
        return
    arguments = iter(words[verb + 1 :])
    for word in arguments:
        if word in _TAKES_VALUE or _REDIRECTION.fullmatch(word):
            next(arguments, None)
        elif word[0] != "-" and not _REDIRECTION.match(word):
            word = re.sub(r""""([^"]*)"|'([^']*)'|\\(?=[][<>])""", r"\1\2", word)
            if not is_pip:
                word = word.rpartition("::")[2]
                if pin := _CONDA_PIN.fullmatch(word):
                    word = f"{pin[1]}=={pin[2]}.*"
            if word:
                yield word
