"""Reading the tables that scripts/update_knowledge.py writes into data/."""

from __future__ import annotations

import json
import os
from functools import cache
from typing import Any


@cache
def tables(name: str) -> dict[str, dict[str, Any]]:
    with open(os.path.join(os.path.dirname(__file__), "data", f"{name}.json"), "rb") as file:
        loaded: dict[str, dict[str, Any]] = json.load(file)
    return loaded


def words(row: dict[str, Any], field: str) -> tuple[str, ...]:
    """Lists of names are stored as one string, which loads several times faster."""
    return tuple(row.get(field, "").split())
