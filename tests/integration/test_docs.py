"""The docs' generated pages are current, their links lead somewhere, and their examples run."""

import re
import runpy
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / "warehouse.md").read_text(encoding="utf-8"), re.DOTALL)


def test_generated_pages_are_current():
    for name, page in runpy.run_path(str(DOCS / "generate.py"))["PAGES"].items():
        assert (DOCS / name).read_text(encoding="utf-8") == page(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_example_queries_run_and_answer(cohort):
    answers = [cohort.rows(query) for query in examples("sql")]
    assert [row[0] for row in answers[0]] == [1, 40]
    assert all(low <= estimated <= high for _, estimated, low, high, *_ in answers[0])
    assert len(answers[2]) == 4 and len(answers[3]) == 4


def test_the_python_examples_run(cohort, capsys):
    for example in examples("python"):
        exec(example.replace('"demo/warehouse.duckdb"', repr(str(cohort.study.warehouse))), {})
    assert "ok" in capsys.readouterr().out
