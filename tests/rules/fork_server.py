"""Import the modules named as arguments once, then run each program in a forked child.

Reads one program's path a line, and answers each with one line of JSON. It also runs on the old
stacks, so it keeps to Python 3.7 and the standard library.
"""

import contextlib
import importlib
import json
import os
import runpy
import signal
import sys
import tempfile
import traceback

SECONDS_PER_PROGRAM = 180


def run_as_main(program, output, raised):
    os.setsid()
    os.chdir(os.path.dirname(program))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output.fileno(), 1)
    os.dup2(output.fileno(), 2)
    signal.alarm(SECONDS_PER_PROGRAM)
    sys.path[0] = os.getcwd()
    sys.argv = [program]
    try:
        runpy.run_path(program, run_name="__main__")
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code:
            traceback.print_exc()
            raised.write(" ".join(kind.__name__ for kind in type(error).__mro__).encode())
    for stream in (sys.stdout, sys.stderr, raised):
        stream.flush()


def run(program):
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as raised:
        child = os.fork()
        if child == 0:
            status = 1
            try:
                run_as_main(program, output, raised)
                status = 0
            finally:
                os._exit(status)
        _, status = os.waitpid(child, 0)
        # A program that failed leaves its SubprocVecEnv workers behind, in the child's own group.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child, signal.SIGKILL)
        output.seek(0)
        raised.seek(0)
        return {
            "finished": status == 0,
            "raised": raised.read().decode().split(),
            "output": output.read().decode(errors="replace"),
        }


def main():
    # Libraries print while they load: keep that out of the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for module in sys.argv[1:]:
        importlib.import_module(module)
    sys.stdout.flush()
    for line in sys.stdin:
        print(json.dumps(run(line.rstrip("\n"))), file=answers, flush=True)


if __name__ == "__main__":
    main()
