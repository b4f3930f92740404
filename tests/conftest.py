import pytest
from support.studies import LiveStudy

from playlens.running.lanes import Lanes


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `make test`'s two workers, the shared studies are built by one of them."""
    for item in items:
        if {"built", "cohort"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group("shared studies"))


@pytest.fixture(scope="session")
def lanes():
    """Workers that last across tests, which saves importing Dagster and the models for each."""
    with Lanes() as lanes:
        yield lanes


@pytest.fixture
def live(tmp_path, lanes):
    return LiveStudy(tmp_path / "study", lanes)
