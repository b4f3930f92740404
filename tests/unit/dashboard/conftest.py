import pytest
from support.fabricated_cases import varied_study
from support.visiting import Visitor

from playlens.store.reading import connect


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Shared, so tests leave it as they found it."""
    return varied_study(tmp_path_factory.mktemp("varied") / "study")


@pytest.fixture(scope="session")
def visitor(study):
    return Visitor(study)


@pytest.fixture
def db(study):
    with connect(study) as connection:
        yield connection
