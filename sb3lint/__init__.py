"""A static checker and codemods for code that uses Stable-Baselines3."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sb3lint.api import check_paths, check_source, fix_source
    from sb3lint.errors import UsageError
    from sb3lint.findings import Finding
    from sb3lint.project.settings import Settings

__version__ = "0.1.0"
__all__ = ["Finding", "Settings", "UsageError", "check_paths", "check_source", "fix_source"]

_HOMES = {"Finding": "findings", "Settings": "project.settings", "UsageError": "errors"}


if not TYPE_CHECKING:

    def __getattr__(name):
        """Import on first use, so that the command and the plugin load only what they need."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
