"""A file is replaced completely or not at all."""

import os
import subprocess
import sys

import pytest

from sb3lint.sources.writing import WriteError, replace_file

OLD, NEW = b"a = 1\r\n", b"a = 2\r\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and rlimits")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.py").write_bytes(OLD)
    return tmp_path / "a.py"


def assert_untouched(path):
    assert path.read_bytes() == OLD
    assert list(path.parent.iterdir()) == [path]


@posix_only
def test_mode_and_link_are_kept_and_the_time_moves_on(path):
    path.chmod(0o751)
    os.utime(path, (0, 0))
    link = path.with_name("link.py")
    link.symlink_to("a.py")
    replace_file(link, OLD, NEW)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (NEW, 0o751)
    assert path.stat().st_mtime > 0
    assert link.is_symlink()
    assert sorted(path.parent.iterdir()) == [path, link]


def test_a_file_that_changed_is_left(path):
    with pytest.raises(WriteError, match="changed after it was read"):
        replace_file(path, b"a = 0\r\n", NEW)
    assert_untouched(path)


def test_a_result_that_does_not_parse_is_refused(path):
    with pytest.raises(WriteError, match="would not parse"):
        replace_file(path, OLD, b"a = (")
    assert_untouched(path)


def test_a_read_only_file_is_left(path):
    path.chmod(0o444)
    with pytest.raises(WriteError, match="read-only"):
        replace_file(path, OLD, NEW)
    assert_untouched(path)


def test_a_deleted_file_is_not_brought_back(path):
    path.unlink()
    with pytest.raises(WriteError, match=r"a\.py: not written"):
        replace_file(path, OLD, NEW)
    assert not path.exists()


@posix_only
def test_running_out_of_room_loses_nothing(path):
    program = f"""
import resource, sys
from pathlib import Path
from sb3lint.sources.writing import WriteError, replace_file
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
try:
    replace_file(Path(sys.argv[1]), {OLD!r}, {NEW!r} * 100)
except WriteError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True)
    assert done.stdout == f"{path}: not written: File too large\n", done.stderr
    assert_untouched(path)
