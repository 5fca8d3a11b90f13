import pytest

from sb3lint.reports.report import Report
from sb3lint.sources.document import Document


@pytest.fixture
def report(tmp_path):
    """Builds a report on files held in memory. Findings name them relative to `tmp_path`."""

    def build(files, *findings, **fields):
        documents = {
            name: Document(tmp_path / name, text if isinstance(text, bytes) else text.encode())
            for name, text in files.items()
        }
        return Report(findings, documents.get, tmp_path, len(files), **fields)

    return build
