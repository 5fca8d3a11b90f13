"""Runs project/main.py, beside this file, and writes down which of the project's lines ran.

It also runs on the old stacks, so it keeps to Python 3.7 and the standard library.
"""

import json
import os
import runpy
import sys
import traceback
import warnings

HERE = os.path.dirname(os.path.abspath(__file__))
PROJECT = os.path.join(HERE, "project", "")
reached = set()


def trace(frame, event, _):
    path = frame.f_code.co_filename
    if not path.startswith(PROJECT):
        return None
    if event == "line":
        reached.add((path[len(PROJECT) :], frame.f_lineno))
    return trace


def main():
    with open(os.path.join(HERE, "arguments.json")) as file:
        sys.argv = [PROJECT + "main.py", *json.load(file)]
    sys.path[:1] = [PROJECT, os.path.join(HERE, "outside")]
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    os.chdir(PROJECT)
    stack = []
    sys.settrace(trace)
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        stack = [
            (frame.filename[len(PROJECT) :], frame.lineno)
            for frame in frames
            if frame.filename.startswith(PROJECT)
        ]
        raise
    finally:
        sys.settrace(None)
        with open(os.path.join(HERE, "observed.json"), "w") as file:
            json.dump({"reached": sorted(reached), "stack": stack}, file)


if __name__ == "__main__":
    main()
