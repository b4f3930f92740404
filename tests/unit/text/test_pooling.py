import polars as pl
import pytest

from playlens.text.lexicon import Lexicon
from playlens.text.lookup import lexicon_words
from playlens.text.pooling import number_words, session_tables

LEXICON = Lexicon("en", [("good", (0.5, 0.2)), ("bad", (-0.5, 0.4))])


def tables(*turns):
    schema = {"role": pl.String, "segment_no": pl.Int32, "start_s": pl.Float64, "spoken": pl.String}
    utterances = pl.DataFrame(turns, schema, orient="row").with_row_index("utterance_no", 1)
    words = number_words(lexicon_words(utterances["spoken"].to_list(), LEXICON), utterances)
    return session_tables(utterances, {"lexicon": words})


def test_chunks_hold_150_words_of_one_speaker_within_a_segment():
    _, chunks, _ = tables(
        ("child", 1, 0, "good " * 100),
        ("therapist", 1, 5, "bad " * 10),
        ("child", 1, 9, "bad " * 100),
        ("child", 2, 20, "table " * 7),
        ("other", None, None, "good"),
    )
    assert chunks.sort("role", "chunk_no").select(
        "role", "chunk_no", "segment_no", "n_words", "start_s", "valence"
    ).rows() == [
        ("child", 1, 1, 150, 0, pytest.approx(0.5 / 3)),
        ("child", 2, 1, 50, 9, -0.5),
        ("child", 3, 2, 7, 20, None),
        ("other", 1, None, 1, None, 0.5),
        ("therapist", 1, 1, 10, 5, -0.5),
    ]


def test_every_utterance_has_a_row_even_when_nobody_says_a_word():
    utterances, chunks, words = tables(("child", 1, None, ""), ("therapist", 1, None, "?"))
    assert utterances.select("utterance_no", "n_words", "valence").rows() == [(1, 0, None), (2, 0, None)]
    assert chunks.is_empty() and words.is_empty()
