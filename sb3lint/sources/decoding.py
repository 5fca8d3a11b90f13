"""From bytes to text, and back without disturbing the bytes that no edit touches."""

from __future__ import annotations

import codecs
import io
import json
import re
import tokenize
from collections.abc import Sequence
from typing import NamedTuple, TextIO

from sb3lint.sources.text import EditError, Splice, Unreadable, spliced

# A byte that is not valid is kept as a lone surrogate, and written back as it was.
_KEEP = "surrogateescape"
_KEPT_BYTE = re.compile("[\udc80-\udcff]")


class Decoded(NamedTuple):
    """A file's text, without its byte-order mark. With a `problem`, the text is a best guess."""

    data: bytes
    text: str
    encoding: str
    problem: Unreadable | None = None

    @property
    def is_unicode(self) -> bool:
        """False for a notebook or a page that was saved in some code page."""
        return _KEPT_BYTE.search(self.text) is None

    def edited(self, splices: Sequence[Splice]) -> bytes:
        """The file's bytes with `splices` made, which are in order and do not overlap."""
        if not splices:
            return self.data
        if self.problem is not None:
            raise EditError(str(self.problem))
        if any("\\udc" in text for _, _, text in splices) and not self.is_unicode:
            raise EditError("the text to move is not valid UTF-8")
        wanted = spliced(self.text, splices)
        try:
            if self.text.encode(self.encoding, _KEEP) == self.data:
                result = wanted.encode(self.encoding, _KEEP)
            else:
                result = self._splice_bytes(splices)
            if result.decode(self.encoding, _KEEP) == wanted:
                return result
        except UnicodeError:
            pass
        raise EditError(f"the new text cannot be written in the file's encoding, {self.encoding}")

    def _splice_bytes(self, splices: Sequence[Splice]) -> bytes:
        """For encodings such as cp932, where one character has two spellings."""
        data, decoder = self.data, codecs.getincrementaldecoder(self.encoding)()
        offsets = [0]
        for index in range(len(data)):
            offsets += [index + 1] * len(decoder.decode(data[index : index + 1]))
        offsets += [len(data)] * (len(self.text) + 1 - len(offsets))
        parts: list[bytes] = []
        position = 0
        for start, end, text in splices:
            parts += (data[position : offsets[start]], text.encode(self.encoding))
            position = offsets[end]
        return b"".join(parts) + data[position:]


def script_encoding(source: TextIO) -> str:
    """What a script's first lines declare. Raises `SyntaxError`.

    They are given as text, since `tokenize` insists on UTF-8 there and Python itself does not.
    """
    return tokenize.detect_encoding(lambda: source.readline().encode(errors="replace"))[0]


def decode_script(data: bytes) -> Decoded:
    """Decode as Python does: UTF-8 unless a coding comment says otherwise."""
    try:
        encoding = script_encoding(io.TextIOWrapper(io.BytesIO(data), "utf-8", "replace"))
        decoded = Decoded(data, data.decode(encoding), encoding)
    except (SyntaxError, LookupError, ValueError) as error:
        return _unreadable_script(data, error)
    return _unreadable_script(data, None) if "\0" in decoded.text[:2] else decoded


def decode_text(data: bytes) -> Decoded:
    """Decode a notebook or a page: UTF-8, or the UTF-16 or UTF-32 that it starts in."""
    encoding = json.detect_encoding(data)
    try:
        return Decoded(data, data.decode(encoding, _KEEP), encoding)
    except UnicodeDecodeError as error:
        problem = Unreadable(f"The file is not valid {encoding[:6].upper()}: {error.reason}", 0)
        return Decoded(data, data.decode(encoding, "replace"), encoding, problem)


def _unreadable_script(data: bytes, error: Exception | None) -> Decoded:
    """Name the cause. The text is still needed, to tell whether the file is about RL."""
    encoding = json.detect_encoding(data)
    text, offset = data.decode(encoding, "replace"), 0
    if not encoding.startswith("utf-8"):
        name = encoding[:6].upper()
        cause = f"The file is saved as {name}, which Python cannot run. Save it as UTF-8"
    elif isinstance(error, UnicodeDecodeError):
        cause = (
            f"Byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}. "
            "Save the file as UTF-8, or name its encoding in a `# coding:` comment on line 1"
        )
        offset = len(error.object[: error.start].decode("utf-8", "replace"))
    elif "\0" in text:
        cause, offset = "The character U+0000 is not allowed in code", text.find("\0")
    else:
        reason = (
            str(error) if encoding == "utf-8" else "the file starts with a UTF-8 byte-order mark"
        )
        cause = f"The `coding` comment cannot be used: {reason.partition(';')[0]}"
        offset = max(text.find("coding"), 0)
    return Decoded(data, text, encoding, Unreadable(cause, offset))
