"""From bytes to text, and back without disturbing the bytes that no edit touches."""

from __future__ import annotations

import codecs
import re
import tokenize
from collections.abc import Sequence
from dataclasses import dataclass

from sb3lint.sources.text import EditError, Splice, Unreadable, spliced

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_UNMARKED = (
    (re.compile(rb"(?:[^\0]\0\0\0){2}"), "utf-32-le"),
    (re.compile(rb"(?:\0\0\0[^\0]){2}"), "utf-32-be"),
    (re.compile(rb"(?:[^\0]\0){2}"), "utf-16-le"),
    (re.compile(rb"(?:\0[^\0]){2}"), "utf-16-be"),
)
_TWO_LINES = re.compile(rb"([^\r\n]*)(?:\r\n?|\n)?([^\r\n]*)")


@dataclass(frozen=True)
class Decoded:
    """A file's text, without its byte-order mark. With a `problem`, the text is a best guess."""

    data: bytes
    text: str
    encoding: str
    mark: bytes
    problem: Unreadable | None = None

    def edited(self, splices: Sequence[Splice]) -> bytes:
        """The file's bytes with `splices` made, which are in order and do not overlap."""
        if not splices:
            return self.data
        if self.problem is not None:
            raise EditError(str(self.problem))
        body = self.data[len(self.mark) :]
        wanted = spliced(self.text, splices)
        try:
            if self.encoding == "utf-8" or self.text.encode(self.encoding) == body:
                result = wanted.encode(self.encoding)
            else:
                result = self._splice_bytes(body, splices)
            if result.decode(self.encoding) == wanted:
                return self.mark + result
        except UnicodeError:
            pass
        raise EditError(f"the new text cannot be written in the file's encoding, {self.encoding}")

    def _splice_bytes(self, body: bytes, splices: Sequence[Splice]) -> bytes:
        """For encodings such as cp932, where one character has two spellings."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        offsets = [0]
        for index in range(len(body)):
            offsets += [index + 1] * len(decoder.decode(body[index : index + 1]))
        offsets += [len(body)] * (len(self.text) + 1 - len(offsets))
        parts: list[bytes] = []
        position = 0
        for start, end, text in splices:
            parts += (body[position : offsets[start]], text.encode(self.encoding))
            position = offsets[end]
        return b"".join(parts) + body[position:]


def decode_script(data: bytes) -> Decoded:
    """Decode as Python does: UTF-8 unless a coding comment says otherwise."""
    mark, encoding = _sniff(data)
    body = data[len(mark) :]

    def unreadable(message: str, offset: int = 0) -> Decoded:
        text = body.decode(encoding, "replace")
        return Decoded(data, text, encoding, mark, Unreadable(message, offset))

    if encoding != "utf-8":
        name = encoding[:6].upper()
        return unreadable(f"The file is saved as {name}, which Python cannot run. Save it as UTF-8")
    try:
        declared = _declared_encoding(mark, body)
        return Decoded(data, body.decode(declared), declared, mark)
    except UnicodeDecodeError as error:
        advice = "Save the file as UTF-8, or name its encoding in a `# coding:` comment on line 1"
        return unreadable(
            f"Byte 0x{body[error.start]:02X} is not valid {declared.upper()}. {advice}",
            len(body[: error.start].decode("utf-8", "replace")),
        )
    except (SyntaxError, LookupError, ValueError) as error:
        reason = "the file starts with a UTF-8 byte-order mark" if mark else str(error)
        return unreadable(
            f"The `coding` comment cannot be used: {reason.partition(';')[0]}",
            max(body.decode("utf-8", "replace").find("coding"), 0),
        )


def decode_json(data: bytes) -> Decoded:
    """Decode a notebook, even one that an editor saved as UTF-16 or in a Windows code page."""
    mark, detected = _sniff(data)
    body = data[len(mark) :]
    for encoding in (detected, "cp1252"):
        try:
            return Decoded(data, body.decode(encoding), encoding, mark)
        except UnicodeDecodeError:
            continue
    return Decoded(data, body.decode("latin-1"), "latin-1", mark)


def _sniff(data: bytes) -> tuple[bytes, str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return mark, encoding
    for pattern, encoding in _UNMARKED:
        if pattern.match(data):
            return b"", encoding
    return b"", "utf-8"


def _declared_encoding(mark: bytes, body: bytes) -> str:
    head = _TWO_LINES.match(body)
    if head is None or b"coding" not in head[0]:
        return "utf-8"
    # tokenize insists on UTF-8 in these two lines; Python itself does not.
    first, second = (re.sub(rb"[^\x01-\x7f]", b"?", line) + b"\n" for line in head.groups())
    encoding, _ = tokenize.detect_encoding(iter((mark + first, second)).__next__)
    return "utf-8" if mark else encoding
