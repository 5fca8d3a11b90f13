import sys

import pytest

from tests.rules.libraries import serve
from tests.rules.programs import CURRENT


@pytest.fixture(scope="session")
def server():
    with serve(sys.executable, CURRENT) as run:
        yield run
