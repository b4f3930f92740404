"""Accuracy of both word methods on ratings that no model was trained on or chosen by. Under a minute on one core.

    python benchmarks/text_accuracy.py DATA

DATA holds text/emobank.csv, text/xed_tr.tsv, lexicons/{glasgow_norms.csv,warriner.csv,english_to_turkish.json}
and transcripts/childes_tr/*.cha.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import bootstrap
from sklearn.metrics import roc_auc_score

import playlens
from playlens.config.transcript import TranscriptSettings
from playlens.readers.lexicon import read_lexicon
from playlens.readers.transcripts.reader import read_transcript
from playlens.tables.text import METHODS
from playlens.text.lexicon import Lexicon, built_in_lexicon
from playlens.text.lookup import lexicon_words
from playlens.text.pooling import IS_CONTENT, by_utterance

sys.path.append(str(Path(__file__).parents[1] / "training"))  # the splits are the training's own
from text_data import read_emobank, read_glasgow, read_translations, read_xed

PAIRS = Path(__file__).parent / "data" / "negated_pairs.csv"


def pearson(truth: np.ndarray, scores: np.ndarray) -> float:
    return np.corrcoef(truth, scores)[0, 1]


def figure(truth: pl.Series, scores: pl.Series, measure: Callable = pearson) -> str:
    """With its 95% interval. A text that got no score counts as neutral, so that abstaining gains nothing."""
    pair = truth.to_numpy(), scores.fill_null(0).to_numpy()
    low, high = bootstrap(pair, measure, paired=True, n_resamples=300, method="percentile", rng=0).confidence_interval
    return f"{measure(*pair):.3f} ({low:.2f} to {high:.2f})"


def print_ratings(name: str, truth: pl.DataFrame, scores: pl.DataFrame) -> None:
    figures = ", ".join(f"{scale} r {figure(truth[scale], scores[scale])}" for scale in ("valence", "arousal"))
    print(f"{name}: {figures}; {scores['valence'].count()} of {len(truth)} scored")


def emobank(data: Path) -> None:
    sentences = read_emobank(data / "text/emobank.csv").filter(split="report")
    for method in METHODS:
        print_ratings(f"EmoBank dev, {method}", sentences, playlens.score_texts(sentences["text"], "en", method))
    words = lexicon_words(sentences["text"], Lexicon("en", read_lexicon(data / "lexicons/warriner.csv").ratings))
    scores = by_utterance(pl.select(text_no=pl.int_range(len(sentences))), words, ["text_no"])
    print_ratings("EmoBank dev, Warriner's norms as a user's lexicon", sentences, scores)


def xed(data: Path) -> None:
    lines = read_xed(data / "text/xed_tr.tsv").filter(split="report").drop_nulls()
    for method in METHODS:
        valence = playlens.score_texts(lines["text"], "tr", method)["valence"]
        print(f"XED, {len(lines)} Turkish lines, {method}: AUC {figure(lines['joyful'], valence, roc_auc_score)}")


def single_words(data: Path) -> None:
    """No Turkish norms are open. These are people's ratings of English words, through a machine translation."""
    translations = data / "lexicons/english_to_turkish.json"
    glasgow = read_glasgow(data / "lexicons/glasgow_norms.csv", translations)
    ratings = read_lexicon(data / "lexicons/warriner.csv").ratings
    norms = pl.DataFrame([(word, *rating) for word, rating in ratings], ["word", "valence", "arousal"], orient="row")
    english = norms.join(glasgow, on="word", how="anti").sample(2000, seed=0)
    print_ratings(
        "English words not in the Glasgow norms", english, playlens.score_texts(english["word"], "en", "lexicon")
    )

    turkish = (
        norms.with_columns(turkish=pl.col("word").replace_strict(read_translations(translations), default=None))
        .filter(~pl.col("turkish").str.contains(" "))
        .group_by("turkish", maintain_order=True)
        .agg(pl.col("valence", "arousal").mean())
    )
    peer = glasgow.group_by("turkish").agg(pl.col("valence", "arousal").mean())
    unseen, shared = turkish.join(peer, on="turkish", how="anti"), turkish.join(peer, on="turkish", suffix="_peer")
    is_listed = pl.col("turkish").is_in(list(built_in_lexicon("tr").ratings))
    for name, words in {
        "not among the translated Glasgow norms, listed": unseen.filter(is_listed),
        "not among the translated Glasgow norms, not listed": unseen.filter(~is_listed),
        "among the translated Glasgow norms": shared,
    }.items():
        print_ratings(f"Turkish words {name}", words, playlens.score_texts(words["turkish"], "tr", "lexicon"))
    print_ratings(
        "  the translated Glasgow norms on those", shared, shared.select(valence="valence_peer", arousal="arousal_peer")
    )


def negated_pairs(_: Path) -> None:
    for (language,), pairs in pl.read_csv(PAIRS).group_by("language", maintain_order=True):
        for method in METHODS:
            more, less = (
                playlens.score_texts(pairs[side], language, method)["valence"]
                for side in ("more_pleasant", "less_pleasant")
            )
            right = (more > less).fill_null(False)
            print(f"negated pairs, {language}, {method}: {right.sum()} of {len(pairs)} in order ({right.mean():.3f})")


def coverage(data: Path) -> None:
    paths = sorted((data / "transcripts/childes_tr").glob("*.cha"))
    talk = [turn.spoken for path in paths for turn in read_transcript(path, TranscriptSettings(), None).turns]
    words = lexicon_words(talk, built_in_lexicon("tr"))
    content = words.filter(IS_CONTENT)
    shares = dict(content["source"].value_counts(normalize=True, sort=True).rows())
    print(
        f"childes_tr, {len(talk)} utterances, {len(content)} content words of {len(words)}: "
        + ", ".join(f"{source} {share:.3f}" for source, share in shares.items())
    )


def main() -> None:
    parts = {part.__name__: part for part in (emobank, xed, single_words, negated_pairs, coverage)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
