"""Times one notebook function on made-up input, imports and model loading included. speed.py calls this.

python benchmarks/function_speed.py score_texts 1000
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import playlens
from playlens.demo import phrases

sys.path.append(str(Path(__file__).parents[1] / "tests"))

Call = Callable[[], object]


def sentences(count: int) -> list[str]:
    """Shuffled words, so that no cache is helped by a repeated line."""
    words = " ".join(line for lines in phrases.CHILD.values() for line in lines).split()
    return [" ".join(random.sample(words, random.randint(2, 14))) for _ in range(count)]


def faces(count: int, _: Path) -> Call:
    import numpy as np

    crops = np.random.default_rng().integers(0, 256, (count, 40, 40), np.uint8)
    return lambda: playlens.score_faces(list(crops))


def texts(method: str, count: int, _: Path) -> Call:
    lines = sentences(count)
    return lambda: playlens.score_texts(lines, method=method)


def capture(minutes: int, folder: Path) -> Call:
    from support.bodies import clock, dancing, write_tsv

    write_tsv(path := folder / "child.tsv", dancing(clock(60 * minutes, 100)), 100)
    return lambda: playlens.movement_features(path)


def synchrony(minutes: int, _: Path) -> Call:
    import numpy as np

    a, b = np.random.default_rng().random((2, minutes * 60 * 25))
    return lambda: playlens.measure_synchrony(a, b, 25).strength


def evaluation(rows: int, _: Path) -> Call:
    from support.cohorts import feature_table

    table = feature_table(random.randrange(10**6), 0.5, children=min(rows // 3, 100), rows=(max(3, rows // 100),) * 2)
    return lambda: playlens.evaluate(table, "score")


# What is called, the unit of its size, and a small and a large size.
FUNCTIONS: dict[str, tuple[Callable[[int, Path], Call], str, int, int]] = {
    "score_faces": (faces, "faces", 100, 50_000),
    "score_texts:context": (partial(texts, "context"), "utterances", 100, 10_000),
    "score_texts:lexicon": (partial(texts, "lexicon"), "utterances", 100, 10_000),
    "movement_features": (capture, "minutes at 100 Hz", 1, 50),
    "measure_synchrony": (synchrony, "minutes at 25 Hz", 5, 500),
    "evaluate": (evaluation, "rows of 40 features", 150, 1500),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        call = FUNCTIONS[sys.argv[1]][0](int(sys.argv[2]), Path(scratch))
        started = time.perf_counter()
        call()
        print(time.perf_counter() - started)
