"""The libraries that the analysis knows."""

from __future__ import annotations

from sb3lint.analysis.domain.library import Libraries, Library
from sb3lint.analysis.libraries.arrays import Arrays
from sb3lint.analysis.libraries.relevance import RlFocus
from sb3lint.analysis.libraries.rl import Reinforcement
from sb3lint.analysis.libraries.settings.files import SettingsFiles
from sb3lint.analysis.libraries.settings.options import Options
from sb3lint.analysis.libraries.shapes.library import Shapes
from sb3lint.analysis.libraries.surface import Surface
from sb3lint.analysis.machine import Machine


def equip(m: Machine, *first: Library) -> None:
    """They are asked in this order."""
    m.libraries = Libraries(
        [*first, Surface(m), Options(m), SettingsFiles(m), Shapes(m), Arrays(m), Reinforcement(m)]
    )
    m.focus, m.equip = RlFocus(m), equip
