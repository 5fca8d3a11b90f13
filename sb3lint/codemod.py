"""The fixes as a LibCST codemod: `python -m libcst.tool codemod -x sb3lint.codemod.FixCommand`."""

from __future__ import annotations

import argparse

import libcst as cst
from libcst.codemod import CodemodCommand, CodemodContext

from sb3lint.api import fix_source
from sb3lint.project.settings import Settings


class FixCommand(CodemodCommand):
    DESCRIPTION = "Fix mistakes in code that uses Stable-Baselines3, as `sb3lint --fix` does."

    @staticmethod
    def add_args(arg_parser: argparse.ArgumentParser) -> None:
        arg_parser.add_argument(
            "--unsafe-fixes", action="store_true", help="also apply fixes that may change behaviour"
        )

    def __init__(
        self, context: CodemodContext, unsafe_fixes: bool = False, settings: Settings | None = None
    ) -> None:
        super().__init__(context)
        self._unsafe = unsafe_fixes
        self._settings = settings

    def transform_module_impl(self, tree: cst.Module) -> cst.Module:
        source = tree.bytes
        fixed = fix_source(source, self.context.filename, self._settings, unsafe=self._unsafe)
        return tree if fixed == source else cst.parse_module(fixed)
