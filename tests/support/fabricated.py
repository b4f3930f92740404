"""A simulated study with every modality, written straight into the store and published. No model or run is needed."""

import time
from datetime import date, timedelta

import numpy as np
import polars as pl
from support import fabricated_signals as signals
from support.fabricated_signals import FEELINGS

from playlens.assets.warehouse import publish
from playlens.store.manifests import Check, Entry, Findings, Store
from playlens.tables import TABLES

GUESSWORK = ("anxiety",)  # the scales whose models are no better than guessing
_DRIFT = {"anger": -1.6, "anxiety": -0.7, "pleasure": 1.4, "sadness": -0.8}


def frame(table, **columns):
    """Rows of a table. Columns left out are NULL where that is allowed, and otherwise zero."""
    given = pl.DataFrame(columns, strict=False) if columns else pl.DataFrame()
    lacking = (column for column in TABLES[table].columns if column.name not in columns)
    return given.with_columns(pl.lit(None if each.nullable else 0).alias(each.name) for each in lacking)


def put(partition, table, rows, coverage=None):
    """Stores a frame or a dict of columns. The caller saves the partition."""
    rows = frame(table, **(rows if isinstance(rows, dict) else rows.to_dict()))
    if partition.scope == "session":
        rows = rows.with_columns(session_id=pl.lit(partition.key))
    file, content = partition.write(TABLES[table], TABLES[table].conform(rows))
    partition.manifest.tables[table] = Entry(file, content, content, rows.height, time.time(), "0", [], coverage)


def add_session(
    study, child_id, number, levels=None, seconds=60, frames_s=None, features=0, therapist="SIM-T1", day=None
):
    """One session of three segments, whose first and last are play. Returns its partition, saved."""
    session_id = f"{child_id}-{number}"
    rng = np.random.default_rng(list(session_id.encode()))
    levels = levels or dict.fromkeys(FEELINGS, 2.0)
    folder = study.sessions / child_id / str(number)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "session.toml").write_text("simulated = true\n")
    partition = Store(study).partition("session", session_id)
    details = {"child_id": [child_id], "session_no": number, "therapist_id": therapist, "simulated": True}
    put(partition, "sessions", details | {"session_date": day or date(2025, 9, 1), "status": "ok"})
    edges = [0, 0.46 * seconds, 0.52 * seconds, seconds]
    put(
        partition,
        "segments",
        {"segment_no": [1, 2, 3], "kind": ["play", "non-play", "play"], "start_s": edges[:-1], "end_s": edges[1:]},
    )
    for table, rows in signals.talk(rng, levels, edges).items():
        put(partition, table, rows, coverage=0.95)
    for table, rows in signals.video(rng, levels, frames_s or seconds).items():
        put(partition, table, rows, coverage=rng.uniform(0.1, 0.5) if table == "face_affect" else 0.95)
    for table, rows in signals.summaries(rng, levels, features).items():
        put(partition, table, rows)
    partition.save()
    return partition


def add_doubts(partition, spells):
    """Queues (start_s, end_s, reason) spells of the first camera for review."""
    columns = dict(zip(("start_s", "end_s", "reason"), zip(*spells, strict=True), strict=True))
    put(partition, "review_queue", columns | {"camera": "cam1", "confidence": 0.55})
    partition.save()


def _estimates(rng, session_id, levels):
    scales = list(FEELINGS) * 2
    centres = [2.0 if scale in GUESSWORK else 0.5 + 0.75 * levels[scale] for scale in scales]
    predicted = np.clip(rng.normal(centres, 0.18), 0, 5)
    reach = np.array([1.8 if scale in GUESSWORK else 1.1 for scale in scales])
    return {
        "session_id": session_id,
        "segment_no": np.repeat([1, 3], len(FEELINGS)),
        "scale": scales,
        "predicted": predicted,
        "lower": np.clip(predicted - reach, 0, 5),
        "upper": np.clip(predicted + reach, 0, 5),
        "beats_baseline": [scale not in GUESSWORK for scale in scales],
        "simulated": True,
    }


def _add_scores(rng, partition, levels):
    cells = [(segment, scale, rater) for segment in (1, 3) for scale in FEELINGS for rater in ("SIM-R1", "SIM-R2")]
    scores = np.clip(np.round(2 * rng.normal([levels[scale] for _, scale, _ in cells], 0.6)) / 2, 0, 5)
    rows = pl.DataFrame(cells, ["segment_no", "scale", "rater"], orient="row")
    put(partition, "cpti_labels", rows.with_columns(score=scores))
    partition.save()


def _add_models(rng, store, children, features):
    counts = {"n_children": children, "n_segments": 6 * children, "simulated": True}
    for scale in FEELINGS:
        partition, beats = store.partition("scale", scale), scale not in GUESSWORK
        baseline = rng.uniform(1.2, 2.2)
        mse = baseline * (rng.uniform(0.5, 0.7) if beats else 1.02)
        verdict = {"beats_baseline": beats, "p_value": 0.002 if beats else 0.46, "note": "Simulated."}
        errors = {"mse": mse, "baseline_mse": baseline, "interval_coverage": 0.9, "r": 0.6 if beats else 0.02}
        model = {"scale": [scale], "learner": "fused", "validation": "child"}
        put(partition, "regressors", model | errors | verdict | counts)
        learners = ["selected", *["decision_tree", "elm", "svr"] * 15]
        values = np.append(mse, rng.uniform(mse, 1.4 * baseline, 45))
        inputs = ["all", *(signals.COMBINATIONS[n // 3] for n in range(45))]
        what = {"target": scale, "task": "regression", "learner": learners, "modalities": inputs, "pooling": "class"}
        scores = {"metric": "mse", "value": values, "lower": 0.8 * values, "upper": 1.2 * values, "baseline": baseline}
        put(
            partition,
            "model_scores",
            what | scores | counts | {"q_value": np.where(values < 0.8 * baseline, 0.01, 0.6)},
        )
        names = signals.feature_names(features)
        r = rng.normal(0, 0.2 if beats else 0.05, len(names)).clip(-0.9, 0.9)
        tests = {"r": r, "n": 6 * children, "p_value": np.exp(-40 * r**2), "q_value": np.exp(-25 * r**2)}
        put(
            partition,
            "feature_correlations",
            {"scale": scale, "feature": names, "kind": "single", "simulated": True} | tests,
        )
        icc = rng.uniform(0.65, 0.85)
        agreement = {"icc": icc, "lower": icc - 0.1, "upper": icc + 0.07, "icc_of_mean": 2 * icc / (1 + icc)}
        put(partition, "rater_agreement", {"scale": [scale], "n_raters": 2} | agreement | counts)
        partition.save()


def _add_troubles(store, session_id):
    """The session fails, as when a file cannot be read."""
    partition = store.partition("session", session_id)
    cause = "segments.csv, line 3: end is not after start"
    partition.manifest.failures["segments"] = cause
    partition.findings["segments"] = Findings([Check("the input can be used", False, "error", cause)])
    partition.findings["face_affect"] = Findings([Check("coverage is at least 2%", False, "warn", "it is 1%")])
    partition.save()


def fabricate(study, children=3, sessions=12, seconds=60, full_length=None, features=0, doubts=0, seed=0):
    """`sessions` in all, shared among the children SIM01, SIM02 and so on. The last child's last session fails.

    Per-frame tables are `seconds` long in the first `full_length` sessions (all, by default) and 10 s in the rest.
    `features` adds that many rows of noise to each segment's features, and `doubts` that many spells to review in
    each session. SIM01's middle session is an unusual one.
    """
    rng, store = np.random.default_rng(seed), Store(study)
    study.root.mkdir(parents=True, exist_ok=True)
    store.create()
    ids = [f"SIM{number:02}" for number in range(1, children + 1)]
    estimates = []
    for place, child_id in enumerate(ids):
        temperament = {feeling: rng.normal(2.3, 0.6) for feeling in FEELINGS}
        count, first_day = len(range(place, sessions, children)), date(2025, 9, 1) + timedelta(int(rng.integers(90)))
        for n in range(count):
            levels = {f: temperament[f] + _DRIFT[f] * (n / count - 0.4) + rng.normal(0, 0.3) for f in FEELINGS}
            levels["anger"] += 2.8 * (place == 0 and n == count // 2)
            levels = {feeling: float(np.clip(level, 0.1, 5)) for feeling, level in levels.items()}
            frames_s = seconds if full_length is None or len(estimates) < full_length else min(10, seconds)
            day, therapist = first_day + timedelta(weeks=n), f"SIM-T{place % 4 + 1}"
            partition = add_session(study, child_id, n + 1, levels, seconds, frames_s, features, therapist, day)
            estimates.append(pl.DataFrame(_estimates(rng, partition.key, levels)))
            if doubts:
                add_doubts(partition, [(4 * each + 2, 4 * each + 5, "close_contact") for each in range(doubts)])
            if n in (0, count // 3, 2 * count // 3, count - 2):
                _add_scores(rng, partition, levels)
    _add_troubles(store, f"{ids[-1]}-{count}")
    _add_models(rng, store, children, features)
    inward, outward = rng.normal(62, 8, (2, children)).round()
    classes = np.array(["none", "internalizing", "externalizing", "comorbid"])[(inward > 63) + 2 * (outward > 63)]
    whole = store.partition("study")
    people = {"child_id": ids, "age": rng.integers(4, 11, children), "sex": rng.choice(["female", "male"], children)}
    put(whole, "children", people | {"diagnosis": classes, "internalizing": inward, "externalizing": outward})
    put(whole, "cpti_predictions", pl.concat(estimates))
    whole.save()
    publish(study)
