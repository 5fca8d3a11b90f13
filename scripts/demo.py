"""Check the example and show its fixes: `python scripts/demo.py`.

It installs sb3lint in .venv-demo. That needs neither SB3 nor torch, and the example is not changed.
"""

from __future__ import annotations

import argparse
import sys

from environments import CHECKOUT, Environment

EXAMPLE = "examples/four_mistakes.py"
FINDINGS_REMAIN = 1


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    environment = Environment(CHECKOUT / ".venv-demo")
    environment.install("--editable", CHECKOUT)
    for arguments in ([EXAMPLE], ["--diff", "--unsafe-fixes", EXAMPLE]):
        print("\n$ sb3lint", *arguments, flush=True)
        status = environment.run("sb3lint", *arguments)
        if status != FINDINGS_REMAIN:
            sys.exit(f"sb3lint exited with {status}, though the example has mistakes")
    return 0


if __name__ == "__main__":
    sys.exit(main())
