"""Ways to write a program differently without changing what it does."""

import ast
import builtins
import io
import json
import tokenize


def renamed(source):
    """Variables get names that say nothing. Parameters, which callers may name, are kept."""
    tree = ast.parse(source)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    kept = set(dir(builtins))
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            fields = [each for each in node.body if not isinstance(each, ast.FunctionDef)]
            kept |= {getattr(part, "id", None) for each in fields for part in ast.walk(each)}
        kept |= {getattr(node, field, None) for field in ("arg", "name", "asname", "rest")}
        if isinstance(node, ast.Global | ast.Nonlocal):
            kept |= set(node.names)
    stored = {node.id for node in names if isinstance(node.ctx, ast.Store)} - kept
    new = {name: f"v{n}" for n, name in enumerate(sorted(stored)) if not name.startswith("_")}
    for node in names:
        node.id = new.get(node.id, node.id)
    return ast.unparse(tree) + "\n"


def exploded(source):
    """Tabs, CRLF, and a comment and a line break after each opening bracket."""
    pieces, depth, fresh, in_string = [], 0, True, 0
    lines = source.splitlines(keepends=True)
    end = (1, 0)
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind = tokenize.tok_name[token.type]
        depth += (kind == "INDENT") - (kind == "DEDENT")
        if kind in ("INDENT", "DEDENT", "ENDMARKER"):
            continue
        in_string += (kind == "FSTRING_START") - (kind == "FSTRING_END")
        text = token.string
        if kind == "FSTRING_MIDDLE":
            text = text.replace("{", "{{").replace("}", "}}")
        elif fresh:
            pieces.append("\t" * depth)
        elif token.start[0] == end[0]:
            pieces.append(lines[end[0] - 1][end[1] : token.start[1]].strip("{}"))
        opens = kind == "OP" and text in "([{" and not in_string
        pieces.append(text + ("  # é\n" if opens else ""))
        fresh, end = kind in ("NEWLINE", "NL"), token.end
    return "".join(pieces).replace("\n", "\r\n")


def parenthesized(source):
    """Redundant brackets around every call."""
    data = source.encode()
    starts = [0]
    for line in data.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    tree = ast.parse(source)
    strings = [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
    quoted = {part for node in strings for part in ast.walk(node)}
    marks = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node not in quoted:
            marks.append((starts[node.lineno - 1] + node.col_offset, b"("))
            marks.append((starts[node.end_lineno - 1] + node.end_col_offset, b")"))
    for offset, mark in sorted(marks, reverse=True):
        data = data[:offset] + mark + data[offset:]
    return data.decode()


def in_function(source):
    """The whole program as the body of a function that is then called."""
    tree = ast.parse(source)
    wrapper = ast.parse("def whole_program(): pass\nwhole_program()")
    wrapper.body[0].body = tree.body
    return ast.unparse(wrapper).replace(" global ", " nonlocal ") + "\n"


def in_notebook(source):
    """A cell for each statement."""
    code = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [{**code, "source": ast.unparse(statement)} for statement in ast.parse(source).body]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
