"""The made-up signals of one fabricated session, as columns by table. They follow its hidden levels of feeling."""

from itertools import combinations

import numpy as np
import polars as pl

from playlens.demo import phrases

FEELINGS = ("anger", "anxiety", "pleasure", "sadness")
PEOPLE = ("child", "therapist")
_INPUTS = [f"{role}_{kind}" for kind in ("face", "text") for role in PEOPLE]
COMBINATIONS = ["+".join(chosen) for size in range(1, 5) for chosen in combinations(_INPUTS, size)]
_PLACES = {
    "anger": (-0.6, 0.6),
    "anxiety": (-0.45, 0.35),
    "pleasure": (0.7, 0.4),
    "sadness": (-0.6, -0.3),
    "neutral": (0.1, -0.15),
}
_WORDS = {
    "kızgınım": (-0.7, 0.6), "nefret": (-0.85, 0.55), "kavga": (-0.65, 0.7), "canavar": (-0.45, 0.5),
    "korkuyorum": (-0.6, 0.45), "harika": (0.85, 0.5), "seviyorum": (0.9, 0.35), "parti": (0.6, 0.65),
    "hediye": (0.7, 0.3), "lezzetli": (0.65, 0.1), "yalnız": (-0.55, -0.35), "üzgün": (-0.75, -0.2),
    "hasta": (-0.6, -0.3), "masayı": (0.05, -0.5), "kapısı": (0.04, -0.4), "kalemi": (0.1, -0.45),
    "kızmış": (-0.6, 0.5), "korkmuş": (-0.55, 0.4), "sevindirdi": (0.8, 0.3), "güzel": (0.75, 0.15),
    "üzmüş": (-0.7, -0.15), "anlatır": (0.2, -0.25), "öfkesi": (-0.7, 0.65), "eğleniyorlar": (0.8, 0.55),
}  # fmt: skip
_SUMMARISED = (
    "face_valence_mean", "face_arousal_mean", "text_context_valence_mean", "text_context_arousal_mean",
    "movement_speed_mean", "face_happy_share",
)  # fmt: skip
# A standing figure in body lengths, as the 17 COCO joints.
_FIGURE = np.array([
    (0, 0.07), (0.02, 0.05), (-0.02, 0.05), (0.04, 0.06), (-0.04, 0.06), (0.11, 0.19), (-0.11, 0.19), (0.16, 0.35),
    (-0.16, 0.35), (0.18, 0.49), (-0.18, 0.49), (0.07, 0.5), (-0.07, 0.5), (0.08, 0.73), (-0.08, 0.73), (0.08, 0.96),
    (-0.08, 0.96),
])  # fmt: skip
WIDTH, HEIGHT = 640, 360


def _mood(levels):
    return (levels["pleasure"] - (levels["anger"] + levels["sadness"]) / 2) / 8


def _wander(rng, count, memory):
    """Smooth noise of unit size."""
    return (
        np.convolve(rng.normal(size=count + 2 * memory - 1), np.hanning(2 * memory), "valid") / (0.75 * memory) ** 0.5
    )


def talk(rng, levels, edges):
    starts = np.linspace(2, edges[-1] - 3, max(8, int(edges[-1] / 15))).round()
    weights = np.array([*(levels[feeling] ** 2 for feeling in FEELINGS), 40])
    feelings = rng.choice([*FEELINGS, "neutral"], len(starts), p=weights / weights.sum())
    roles = [PEOPLE[n % 2] for n in range(len(starts))]
    banks = {"child": phrases.CHILD, "therapist": phrases.THERAPIST}
    lines = [banks[role][feeling] for role, feeling in zip(roles, feelings, strict=True)]
    texts = [bank[n % len(bank)] for bank, n in zip(lines, rng.integers(99, size=len(lines)), strict=True)]
    affect = rng.normal([_PLACES[feeling] for feeling in feelings], 0.1).clip(-1, 1)
    segments, numbers = np.searchsorted(edges, starts), np.arange(1, len(starts) + 1)
    turns = {"utterance_no": numbers, "segment_no": segments, "role": roles, "start_s": starts}
    found = [
        (n, word, *place) for n, text in enumerate(texts) for word, place in _WORDS.items() if word in text.lower()
    ]
    rows, words, valences, arousals = (list(column) for column in zip(*found, strict=True)) if found else ([],) * 4
    scored = {"word": words, "lemma": words, "valence": valences, "arousal": arousals}
    return {
        "utterances": turns | {"text": texts, "spoken": texts},
        "text_affect": turns | {"method": "context", "valence": affect[:, 0], "arousal": affect[:, 1]},
        "word_affect": {name: [column[n] for n in rows] for name, column in turns.items()}
        | scored
        | {"method": "lexicon", "source": "listed", "word_no": list(range(1, len(rows) + 1))},
    }


def joints(role, t_s):
    """Where the person's joints are in the picture at these times."""
    height, middle, pace = (130, 230, 0.31) if role == "child" else (215, 420, 0.13)
    corner = np.stack([middle + 50 * np.sin(pace * t_s), np.full_like(t_s, 325 - height)], axis=-1)
    return corner[:, None] + height * _FIGURE, height


def _person(rng, role, levels, seconds):
    t_s = np.arange(0, seconds, 0.2).round(1)
    points, height = joints(role, t_s)
    keypoints = np.concatenate([points, np.ones((len(t_s), 17, 1))], axis=2).astype(np.float32)
    box = dict(zip(("x0", "y0", "x1", "y1"), (*points.min(1).T - 8, *points.max(1).T + 8), strict=True))
    who = {"role": role, "tracklet": PEOPLE.index(role)}
    speed = np.exp(0.5 * _wander(rng, len(t_s), 150)) * (0.1 + 0.04 * levels["anger"]) / (1 if role == "child" else 2)
    seen = _wander(rng, len(t_s), max(5, int(seconds / 20))) > (0.1 if role == "child" else -0.3)
    seen[1::2], seen[:10:2] = False, True
    valence = (_mood(levels) + 0.1 + 0.28 * _wander(rng, len(t_s), 200))[seen].clip(-1, 1)
    arousal = (0.1 + 0.22 * _wander(rng, len(t_s), 200))[seen].clip(-1, 1)
    rules = [valence > 0.3, arousal > 0.45, (valence < -0.2) & (arousal > 0.15), valence < -0.2]
    face = {"emotion": np.select(rules, ["happy", "surprise", "anger", "sad"], "neutral"), "size_px": 30}
    skeleton = {"keypoints": keypoints, "body_px": height, "measured": True, "role_confidence": 0.95}
    return {
        "skeleton_tracks": who | box | skeleton | {"t_s": t_s},
        "face_affect": who | face | {"t_s": t_s[seen], "valence": valence, "arousal": arousal},
        "flow": who | {"t_s": t_s, "speed": speed},
        "movement": {"role": role, "t_s": t_s, "speed": speed, "kinetic_energy": speed**2 / 2},
    }


def video(rng, levels, seconds, cameras=("cam1", "cam2")):
    people = [_person(rng, role, levels, seconds) for role in PEOPLE]
    views = pl.DataFrame({"camera": cameras, "source": cameras})
    tables = {
        name: views.join(pl.concat(pl.DataFrame(each[name]) for each in people), how="cross") for name in people[0]
    }
    recordings = {"duration_s": seconds, "fps": 25, "width": WIDTH, "height": HEIGHT, "offset_source": "given"}
    return tables | {"videos": {"camera": cameras, "files": [[f"{name}.avi"] for name in cameras]} | recordings}


def feature_names(noise):
    real = [f"{role}_{summary}" for role in PEOPLE for summary in _SUMMARISED]
    return real + [f"{PEOPLE[n % 2]}_movement_noise{n}_mean" for n in range(noise)]


def summaries(rng, levels, noise):
    names = feature_names(noise)
    mood, anger = _mood(levels), levels["anger"]
    child = np.array([mood, 0.05 * anger, 0.8 * mood, 0.06 * anger, 0.1 + 0.04 * anger, 0.3 + 0.3 * mood])
    centres = np.concatenate([child, 0.4 * child + [0.15, 0, 0.1, 0, 0, 0.2], np.zeros(noise)])
    z = rng.normal(1 + 0.5 * levels["pleasure"], 0.8, 4)
    return {
        "segment_features": {
            "segment_no": np.repeat([1, 3], len(names)),
            "modality": ["_".join(name.split("_")[:2]) for name in names] * 2,
            "feature": names * 2,
            "value": rng.normal(np.tile(centres, 2), 0.02),
            "coverage": [0.4 if "face" in name else 0.95 for name in names] * 2,
        },
        "synchrony": {
            "segment_no": [1, 1, 3, 3],
            "signal": ["movement", "valence"] * 2,
            "strength": 0.12 + 0.01 * z,
            "surrogate_z": z,
            "lead_z": z - 0.5,
            "lead_s": rng.normal(0.5, 1, 4).round(1),
            "n_windows": 40,
            "coverage": 0.9,
        },
    }
