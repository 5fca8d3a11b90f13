"""What a model that SB3 saved says about itself. It is read as plain data, and never unpickled."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, BinaryIO

from sb3lint.project.disk import Disk
from sb3lint.project.inputs import STATUS, Inputs

_VERSION, _SYSTEM, _DATA = "_stable_baselines3_version", "system_info.txt", "data"
_MAX_BYTES = {_VERSION: 100, _SYSTEM: 10_000, _DATA: 20_000_000}
_MAX_LISTING_BYTES = 100_000
_NUMBER = r"\d{1,9}\.\d{1,9}[\w.+]{0,30}"
_TITLES = {"Gym": "gym", "OpenAI Gym": "gym", "Gymnasium": "gymnasium"}


class SavedModel:
    def __init__(self, disk: Disk, path: str) -> None:
        """Raises `ValueError` unless the file is a sound model."""
        self._disk = disk
        self.path = path
        dates, texts = _read(disk, path, _VERSION, _SYSTEM)
        version = texts.get(_VERSION, "").strip()
        if not re.fullmatch(_NUMBER, version):
            raise ValueError("it names no version of SB3")
        self.members = tuple(dates)
        self.saved_at = dates[_VERSION]
        lines = re.findall(rf"^(?:- )?([\w ]+): ({_NUMBER})", texts.get(_SYSTEM, ""), re.MULTILINE)
        self.versions = {_TITLES[title]: number for title, number in lines if title in _TITLES}
        """By "sb3", "gym" and "gymnasium", as far as they are recorded."""
        self.versions["sb3"] = version

    @cached_property
    def data(self) -> Mapping[str, Any]:
        """The model's attributes as JSON; empty if they are damaged or too large."""
        try:
            data = json.loads(_read(self._disk, self.path, _DATA)[1].get(_DATA, ""))
        except (ValueError, RecursionError):
            return {}
        return data if isinstance(data, dict) else {}


class Archives:
    """Opens each archive once."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._models: dict[str, tuple[str, SavedModel | None]] = {}

    def read(self, path: str, recorded: Inputs) -> SavedModel | None:
        if path not in self._models:
            status = self._disk.status(path)
            try:
                self._models[path] = (status, SavedModel(self._disk, path) if status else None)
            except ValueError:
                self._models[path] = (status, None)
        status, model = self._models[path]
        recorded.note((STATUS, path), status)
        return model


def _read(disk: Disk, path: str, *names: str) -> tuple[dict[str, tuple[int, ...]], dict[str, str]]:
    """The date of every member, and the text of the named ones. Raises `ValueError`."""
    import zipfile
    import zlib

    try:
        with disk.open(path) as file:
            _check_listing(file)
            archive = zipfile.ZipFile(file)
            texts = {}
            for member in archive.infolist():
                # Other methods of compression cannot be stopped at a size.
                is_plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                name = member.filename
                if name in names and is_plain and member.file_size <= _MAX_BYTES[name]:
                    with archive.open(member) as stream:
                        texts[name] = stream.read(_MAX_BYTES[name]).decode("utf-8", "replace")
            return {member.filename: member.date_time for member in archive.infolist()}, texts
    except (
        OSError,
        EOFError,
        RuntimeError,
        OverflowError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise ValueError(error) from None


def _check_listing(file: BinaryIO) -> None:
    """`zipfile` reads the whole list of members, and a data set's can hold millions."""
    file.seek(max(file.seek(0, 2) - _MAX_LISTING_BYTES, 0))
    tail = file.read()
    end = tail.rfind(b"PK\x05\x06")
    if end < 0 or int.from_bytes(tail[end + 12 : end + 16], "little") > _MAX_LISTING_BYTES:
        raise ValueError("it is no zip of a model's size")
