import pytest
from support.studies import LiveStudy

from playlens.demo.cohort import write_cohort


@pytest.fixture(scope="session")
def built(tmp_path_factory, lanes):
    """A filmed session and a transcript-only one, both labelled. Tests that change it use `copied`."""
    live = LiveStudy(tmp_path_factory.mktemp("built") / "Çalışma [1] o'brien", lanes)
    live.add("C01/1", cameras=2)
    live.add("C02/1")
    live.write("sessions/C01/1/session.toml", 'date = 2026-03-04\ntherapist = "T1"\n')
    live.write("cpti.csv", "child,session,segment,anger,pleasure\nC01,1,1,1,4\nC02,1,1,3,2\n")
    live.write("children.csv", "child,age\nC01,6\n")
    live.run()
    return live


@pytest.fixture(scope="session")
def cohort(tmp_path_factory, lanes):
    """Just enough simulated children for models to be trained, also after one is forgotten."""
    live = LiveStudy(tmp_path_factory.mktemp("cohort"), lanes)
    write_cohort(live.study, children=9, sessions=2, scored=2)
    live.run()
    return live


@pytest.fixture
def copied(built, tmp_path):
    live = built.copy_to(tmp_path / "copy")
    assert live.rebuilt_by_run() == set()
    return live
