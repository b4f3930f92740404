import pytest
from support.studies import LiveStudy

from playlens.running.lanes import Lanes


@pytest.fixture(scope="session")
def lanes():
    """Workers that last across tests, which saves importing Dagster and the models for each."""
    with Lanes() as lanes:
        yield lanes


@pytest.fixture
def live(tmp_path, lanes):
    return LiveStudy(tmp_path / "study", lanes)
