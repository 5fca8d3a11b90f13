"""Runs functions twice: for real, and on the interpreter that trials use."""

import numbers
import warnings
from pathlib import Path

import numpy as np
import torch

from sb3lint.analysis.domain.sizes import differ
from sb3lint.analysis.libraries.shapes import layout_of
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.trials.bench import bench, refuel
from sb3lint.analysis.trials.modules import Modules
from sb3lint.analysis.values import Arguments
from sb3lint.project.settings import Settings
from sb3lint.project.workspace import Workspace

HEAD = """\
import math, random
from collections import deque
import cv2
import numpy as np
import torch
from torch import nn
from copy import deepcopy as hidden
"""
# The checker is told that `hidden` comes from elsewhere, so it knows nothing of what goes through.
CHECKED_HEAD = HEAD.replace("from copy import deepcopy as", "from unseen import")
FORMS = {"array": np.ndarray, "scalar": np.generic, "tensor": torch.Tensor, "list": (list, tuple)}
_NAMES = {}
exec(HEAD, _NAMES)


def function(name, body):
    return f"def {name}():\n" + "".join(f"    {line}\n" for line in body.splitlines())


def really(body):
    """What it returns, or the error that it raises."""
    names = dict(_NAMES)
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            exec(function("run", body), names)
            return names["run"]()
    except Exception as error:
        return error


def derived(bodies):
    """For each, the layout of what it returns, and whether a layer is said to refuse its input."""
    path = Path("/project/main.py").absolute()
    source = CHECKED_HEAD + "".join(function(f"f{n}", body) for n, body in enumerate(bodies))
    workspace = Workspace({path: source.encode()}, isolated=True)
    document = workspace.document(str(path))
    finished = Analysis(document, workspace.project(document, Settings())).machine
    for n in range(len(bodies)):
        callee, clashes = finished.main.scope.slots[f"f{n}"], []
        with bench(finished, callee.origin, lambda m, found=clashes: Modules(m, found)) as m:
            refuel(m)
            result = m.frozen(m.call(callee, Arguments(), m.site(callee.origin.node)))
        yield layout_of(result), bool(clashes)


def is_numeric(value):
    if isinstance(value, torch.Tensor):
        return True
    try:
        is_plain = isinstance(value, numbers.Real | np.generic | np.ndarray | list | tuple)
        return is_plain and np.asarray(value).dtype.kind in "biuf"
    except (ValueError, RuntimeError, TypeError):
        return False


def contradiction(layout, value):
    """What the layout claims of the value that is not so."""
    array = value.detach().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
    is_list = isinstance(value, list | tuple)
    shape = array.shape
    wrong = {
        # An empty list does not show what its items would be like.
        "rank": (layout.rank not in (None, len(shape)) or len(layout.dims) > len(shape))
        and array.size,
        "lengths": any(map(differ, layout.dims, shape)),
        "size": differ(layout.size, array.size),
        "last length": layout.last is not None and differ(layout.last, shape[-1]),
        "dtype": layout.dtype not in (None, array.dtype.name) and (array.size or not is_list),
        "form": layout.form is not None and not _has_form(value, layout.form),
        "constants": array.size
        and not all(np.isclose(array, each, rtol=1e-2).any() for each in layout.constants),
    }
    return next((claim for claim, is_wrong in wrong.items() if is_wrong), None)


def _has_form(value, form):
    return type(value) in (bool, int, float) if form == "number" else isinstance(value, FORMS[form])
