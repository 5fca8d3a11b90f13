"""Long and deep code works up to the stated limits, and is refused past them."""

import gc
import signal
import subprocess
import sys
import threading

import pytest

from sb3lint.sources import limits
from sb3lint.sources.stack import run_deep
from tests.sources.documents import problems, renamed, script

CHAINS = {
    "sum": lambda n: "a" + " + a" * n + " + OLD",
    "or-touching-numbers": lambda n: "1e1or " * n + "OLD",
    "calls": lambda n: "OLD" + ".b()" * (n // 2),
    "unary": lambda n: "-" * n + "OLD",
    "conditional": lambda n: "a if b else " * n + "OLD",
    "lambda": lambda n: "lambda a, b: " * n + "OLD",
    "in-f-string": lambda n: "f'{d['#']}{OLD" + "+a" * n + "}'",
    "across-brackets": lambda n: "(" * 10 + "OLD" + (" + a" * (n // 10) + ", 1)") * 10,
    "elif": lambda n: "if a: b\n" + "elif a:\n    b\n" * n + "else: OLD",
    "nested-elif": lambda n: (
        "".join(
            f"{' ' * level}if a: b\n"
            + f"{' ' * level}elif a: b\n" * (n // 10)
            + f"{' ' * level}else:\n"
            for level in range(10)
        )
        + " " * 10
        + "OLD"
    ),
}


@pytest.mark.parametrize("shape", CHAINS.values(), ids=CHAINS)
def test_chains(shape):
    document = script(shape(limits.MAX_DEPTH - 50))
    assert renamed(document, "OLD", "new") == document.data.replace(b"OLD", b"new")
    ((*_, message),) = problems(script(shape(limits.MAX_DEPTH + 50)))
    assert "more than 5,000" in message


@pytest.mark.parametrize(("clauses", "limit"), [(3050, "the parser needs"), (5050, "than 5,000")])
def test_comprehension_clauses(clauses, limit):
    ((*_, message),) = problems(script("[a" + " for a, b in c" * clauses + "]"))
    assert message.startswith("Too deeply nested")
    assert limit in message


def test_brackets_and_indentation_go_as_deep_as_in_python():
    def blocks(depth):
        return "".join(" " * level + "if a:\n" for level in range(depth)) + " " * depth + "b"

    assert not script("[" * 200 + "]" * 200).problems
    assert not script(blocks(99)).problems
    assert "200 levels of brackets" in script("[" * 201 + "]" * 201).problems[0][1]
    assert "200 levels of brackets" in script("f'{" * 100_000).problems[0][1]
    assert "99 levels of indentation" in script(blocks(100)).problems[0][1]


def test_length_alone_is_no_depth():
    table = "x = [" + "-a.b + 1.5, lambda a, b: 0, " * 3000 + "]\n"
    text = "s = f'{a}" + "(-." * 6000 + "'  # " + "+" * 6000 + "\n"
    assert not script(table + text + "if a: b\nelif c: d\n" * 5100).problems


def test_size_limit():
    assert not script("#" * limits.MAX_CHARACTERS).problems
    assert "Too large" in script("a\n" * limits.MAX_CHARACTERS).problems[0][1]


def test_a_deep_tree_can_be_made_and_freed_on_a_small_stack():
    program = """
import threading
from pathlib import Path
from sb3lint.sources.document import Document
def work():
    for code in (b"a" + b"+a" * 4900, b"if a: b\\n" + b"elif a: b\\n" * 4900):
        assert not Document(Path("a.py"), code).problems
    assert Document(Path("a.py"), b"a" + b" or a" * 500_000).problems
    print("survived")
threading.stack_size(512 * 1024)
threading.Thread(target=work).start()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "survived\n"), done.stderr


def test_run_deep_recurses_and_leaves_the_process_as_it_was():
    def depth(n):
        return run_deep(depth, n - 1) + 1 if n else 0

    before = (sys.getrecursionlimit(), threading.stack_size(), gc.isenabled())
    assert run_deep(depth, 20_000) == 20_000
    with pytest.raises(ZeroDivisionError):
        run_deep(divmod, 1, 0)
    assert script("a b").problems
    assert (sys.getrecursionlimit(), threading.stack_size(), gc.isenabled()) == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_while_parsing_ends_quietly():
    program = """
import sys, threading
from pathlib import Path
import libcst
from sb3lint.sources.document import Document
try:
    threading.Timer(0.3, lambda: print("parsing", flush=True)).start()
    while True:
        Document(Path("a.py"), b"a = f(b, c)\\n" * 10_000).cells
except KeyboardInterrupt:
    sys.exit(130)
"""
    with subprocess.Popen(
        [sys.executable, "-c", program],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


def test_work_that_starts_after_its_interrupt_is_dropped(monkeypatch):
    late, calls = [], []

    def interrupted_start(thread):
        late.append(thread)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("threading.Thread.start", interrupted_start)
        run_deep(calls.append, "ran")
    late[0].start()
    late[0].join()
    assert calls == []
