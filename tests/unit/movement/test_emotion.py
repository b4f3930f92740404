import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.decomposition import sparse_encode
from sklearn.model_selection import GridSearchCV
from support.bodies import clock, dancing, write_tsv

from playlens.config.movement import MovementSettings
from playlens.movement.codebook import from_table, label_scores, session_codes, to_table
from playlens.movement.dictionaries import encode, learn_atoms
from playlens.movement.emotion import EmotionClassifier
from playlens.movement.training import learn_from_clips, score_learners
from playlens.readers.capture_clips import find_clips

T = clock(8, 10)


def rhythms(n_each, rates_hz=(0.4, 2.5)):
    """Clips of one mean and variance, whose labels differ only in shape."""
    random = np.random.default_rng(0)
    labels = [f"{hz} Hz" for hz in rates_hz] * n_each
    waves = [np.sin(2 * np.pi * hz * T + random.uniform(0, 7)) for hz in rates_hz * n_each]
    waves = [(wave - wave.mean()) / wave.std() * random.uniform(0.9, 1.1) for wave in waves]
    return [pl.DataFrame({"t_s": T, "leaning": wave, "symmetry": random.random(len(T))}) for wave in waves], labels


def test_codes_solve_the_lasso():
    windows = np.random.default_rng(0).normal(size=(200, 8)).cumsum(axis=1) / 2
    atoms = learn_atoms(windows, 16, 0.5, np.random.RandomState(0))

    def cost(codes):
        return ((windows - codes @ atoms) ** 2).sum() / 2 + 0.5 * codes.sum()

    codes = encode(windows, atoms, 0.5)
    exact = sparse_encode(windows, atoms, algorithm="lasso_cd", alpha=0.5, positive=True, max_iter=20000)
    assert cost(codes) == pytest.approx(cost(exact), rel=1e-3)
    assert (codes > 0).mean() < 0.25


def test_planted_atoms_are_learned():
    random = np.random.default_rng(0)
    planted = np.linalg.qr(random.normal(size=(8, 8)))[0][:4]
    windows = planted[random.integers(4, size=400)] * random.uniform(1, 3, (400, 1)) + random.normal(0, 0.1, (400, 8))
    assert ((planted @ learn_atoms(windows, 12, 0.5, np.random.RandomState(0)).T).max(axis=1) > 0.98).all()


def test_codes_see_shape_where_means_and_variances_cannot():
    scores = score_learners(*rhythms(12), groups=np.arange(24) // 6)
    accuracy = dict(scores["learner", "accuracy"].iter_rows())
    assert accuracy["sparse_codes"] > 0.9 > 0.75 > accuracy["means_and_variances"]
    assert scores["left_out", "n_folds"].row(0) == ("group", 4)


def test_it_is_an_estimator_that_gives_the_same_answer_each_time():
    clips, labels = rhythms(4)
    best = GridSearchCV(EmotionClassifier(), {"n_atoms": [10, 16]}, cv=2).fit(clips, labels).best_estimator_
    again = clone(best).fit(clips, labels)
    np.testing.assert_array_equal(again.decision_function(clips), best.decision_function(clips))


@pytest.mark.parametrize("rates_hz", [(0.4, 2.5), (0.4, 1.2, 2.5)])
def test_the_stored_numbers_decide_as_the_estimator_does(rates_hz):
    clips, labels = rhythms(3, rates_hz)
    classifier = EmotionClassifier().fit(clips, labels)
    coder, clip = classifier.pipeline_[0], clips[0].drop("symmetry")
    coder.dictionaries_ = from_table(to_table(coder.dictionaries_))
    codes = dict(zip(coder.get_feature_names_out().tolist(), coder.transform([clip])[0].tolist(), strict=True))
    scores = label_scores({atom: code for atom, code in codes.items() if not np.isnan(code)}, classifier.weights())
    expected = classifier.decision_function([clip]).ravel()
    assert list(scores.values())[-len(expected) :] == pytest.approx(expected)


def test_clips_are_found_with_their_groups_and_without_a_forgotten_child(tmp_path):
    names = ["happy/wave_1.bvh", "happy/C02/a.C3D", "sad/C01/a.trc", "sad/C01-3 walk.tsv", "sad/C010_a.tsv"]
    for name in [*names, "sad/notes.txt", "sad/C01_notes.txt", "loose.bvh"]:
        (tmp_path / "clips" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "clips" / name).touch()
    clips, problems = find_clips(tmp_path, lambda child: child == "C01")
    assert [(clip.label, clip.group) for clip in clips] == [("happy", "c02"), ("happy", "wave"), ("sad", "c010")]
    assert [problem.path.name for problem in problems] == ["loose.bvh", "notes.txt"]
    assert find_clips(tmp_path / "elsewhere") == ([], [])


def test_a_beginning_that_all_names_share_is_not_their_group(tmp_path):
    for name in ("happy/study_1_wave_a.bvh", "happy/study_1_walk_a.bvh", "sad/study_1_wave_b.bvh"):
        (tmp_path / "clips" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "clips" / name).touch()
    assert [clip.group for clip in find_clips(tmp_path)[0]] == ["walk", "wave", "wave"]


@pytest.mark.parametrize(("source", "scored"), [("capture", True), ("cam1", False)])
def test_any_movement_gets_codes_but_only_capture_gets_label_scores(source, scored):
    clips, labels = rhythms(3)
    classifier = EmotionClassifier().fit(clips, labels)
    movement = clips[0].with_columns(source=pl.lit(source), role=pl.lit("child"), speed=1.0)
    segments = pl.DataFrame({"segment_no": [1], "start_s": [0.0], "end_s": [8.0]})
    found = session_codes(movement, segments, to_table(classifier.dictionaries_), classifier.weights())["feature"]
    assert "child_leaning_atom00" in found
    assert ("child_score_0.4 Hz" in found) == scored


def test_too_few_clips_still_give_their_summary_and_say_why_there_is_no_accuracy(tmp_path):
    write_tsv(tmp_path / "clips/happy/a.tsv", 1500 * dancing(clock(4, 30)), 30)
    write_tsv(tmp_path / "clips/sad/b.tsv", 1500 * dancing(clock(0.5, 30)), 30)
    learned = learn_from_clips(find_clips(tmp_path)[0], MovementSettings())
    assert learned.by_label["label"].unique().to_list() == ["happy"]
    assert learned.model.height > 5
    assert learned.scores.is_empty()
    assert ["less than 1 s" in learned.problems[0].cause, "two labels" in learned.problems[1].cause] == [True, True]
