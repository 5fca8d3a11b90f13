"""`python -m sb3lint`."""

import sys

from sb3lint.cli import main

if __name__ == "__main__":
    sys.exit(main())
