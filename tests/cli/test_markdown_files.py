from tests.project.trees import STEP

PAGE = f"# Help\n\n```python\n{STEP}```\n"


def test_a_folder_run_takes_markdown_only_when_asked(project, found):
    project({"docs/post.md": PAGE})
    assert found() == []
    assert found("docs/post.md") == found("--markdown") == ["docs/post.md SB101"]
    project({"pyproject.toml": "[tool.sb3lint]\nmarkdown = true\n"})
    assert found() == ["docs/post.md SB101"]
    assert found("--no-markdown") == []


def test_standard_input_is_markdown_by_its_name(command):
    done = command("--stdin-filename=q.md", "--output-format=concise", stdin=PAGE.encode())
    assert done.out.startswith("q.md:8:1: SB101")


def test_add_noqa_and_reveal_use_the_page_s_lines(project, command):
    page = project({"post.md": PAGE}) / "post.md"
    assert "made at line 6" in command("--reveal", "post.md:8").out
    command("--add-noqa", "post.md")
    assert page.read_text() == PAGE.replace("step(0)", "step(0)  # noqa: SB101")


def test_the_report_does_not_replace_the_page(project, command):
    page = project({"post.md": PAGE}) / "post.md"
    done = command("post.md", "--output-format=markdown", "-o", "post.md")
    assert (done.status, page.read_text()) == (2, PAGE)
