"""Every project in tables/ gets exactly the findings that it marks."""

from pathlib import Path

import pytest
from projects import Project, read_table

from sb3lint import Settings, check_paths

PROJECTS = {
    f"{table.stem}/{name}": text
    for table in sorted((Path(__file__).parent / "tables").glob("*.txt"))
    for name, text in read_table(table).items()
}


@pytest.mark.parametrize("name", PROJECTS)
def test_findings(name, tmp_path):
    project = Project(tmp_path, PROJECTS[name])
    everything = check_paths(project.files, Settings(unsure=True))
    findings = [finding for finding in everything if not finding.doubts]
    doubted = {(project.place(f), f.code, doubt) for f in everything for doubt in f.doubts}
    assert project.unsure <= doubted
    assert not any(finding.doubts and finding.fix and finding.fix.safe for finding in everything)
    found = sorted((project.place(finding), finding.code) for finding in findings)
    extra = [
        (project.place(finding), finding.code, finding.message)
        for finding in findings
        if (project.place(finding), finding.code) not in project.expected
    ]
    missed = [each for each in project.expected if each not in found]
    assert found == sorted(project.expected), f"false: {extra}, missed: {missed}"
    for finding in findings:
        grade = "safe" if finding.fix and finding.fix.safe else "risky"
        assert project.grades[project.place(finding)] in (None, grade), finding.fix
    evidence = {project.place(each) for finding in findings for each in finding.related}
    assert project.related <= evidence
