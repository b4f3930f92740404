"""Data Docs: Great Expectations' rendering of each result, on pages that load nothing from the internet."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader

from playlens.store.files import write_bytes
from playlens.store.manifests import Check, Partition
from playlens.study import Study

if TYPE_CHECKING:
    from great_expectations.core import ExpectationSuiteValidationResult

_PAGES = Environment(loader=FileSystemLoader(Path(__file__).with_name("pages")), autoescape=True)


def docs_folder(study: Study, partition: Partition) -> Path:
    return study.data_docs / partition.folder.name


def _write(path: Path, template: str, **values: Any) -> None:
    write_bytes(path, _PAGES.get_template(template).render(values).encode(), durable=False)


@cache
def _section_template() -> Any:
    from great_expectations.render.view import DefaultJinjaPageView

    # The stock page around these sections pulls scripts and a logo from other sites.
    sections = "{% for section in sections %}{% set section_loop = loop %}{% include 'section.j2' %}{% endfor %}"
    return DefaultJinjaPageView().env.from_string(sections)


def write_table_page(
    study: Study, partition: Partition, result: "ExpectationSuiteValidationResult", others: Sequence[Check]
) -> None:
    from great_expectations.render.renderer import ValidationResultsPageRenderer

    sections = _section_template().render(ValidationResultsPageRenderer().render(result).to_json_dict())
    page = docs_folder(study, partition) / f"{result.suite_name}.html"
    _write(
        page, "table.html", title=f"{partition.key or 'Study'}: {result.suite_name}", sections=sections, checks=others
    )


def write_partition_page(study: Study, partition: Partition) -> None:
    page = docs_folder(study, partition) / "index.html"
    _write(page, "partition.html", title=partition.key or "Study", partition=partition)


def write_index(study: Study, partitions: Sequence[Partition]) -> None:
    built = [each for each in partitions if each.manifest.tables or each.manifest.failures]
    rows = [(each.key or "Study", quote(each.folder.name), each.manifest.problem) for each in built]
    _write(
        study.data_docs / "index.html", "index.html", title="Data Docs", rows=sorted(rows, key=lambda row: not row[2])
    )
