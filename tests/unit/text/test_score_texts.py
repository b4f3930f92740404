import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import playlens
from playlens.models.shelf import model_path
from playlens.text.context import context_words
from playlens.text.encoder import DEPTH, load_encoder, load_tokenizer, pad

both_methods = pytest.mark.parametrize("method", ["lexicon", "context"])


def test_the_encoder_computes_what_transformers_does():
    from transformers import BertModel

    ids, mask = pad([item.ids for item in load_tokenizer().encode_batch(["Çok korkuyorum!", "It is a very fine day."])])
    encoder = load_encoder()
    with torch.no_grad():
        expected = BertModel.from_pretrained(model_path("sentence_encoder"))(ids, mask).last_hidden_state
        torch.testing.assert_close(
            encoder.run(encoder.embed(ids), mask, range(DEPTH))[mask], expected[mask], atol=1e-4, rtol=0
        )


@both_methods
@pytest.mark.parametrize(
    ("language", "falling"),
    [
        ("tr", ["Kedimi çok seviyorum!", "Kutu rafın üstünde.", "Kedimi hiç sevmiyorum."]),
        ("tr", ["Yılandan korkmuyorum.", "Yılandan korkuyorum."]),
        ("en", ["What a wonderful present!", "The box is on the shelf.", "Everyone hates me."]),
        ("en", ["The puppy isn't sad.", "The puppy is sad."]),
    ],
)
def test_valence_follows_the_meaning(method, language, falling):
    assert (np.diff(playlens.score_texts(falling, language, method)["valence"]) < 0).all()


@both_methods
def test_arousal_follows_the_meaning(method):
    calm, alarmed = playlens.score_texts(["Sakin sakin uyuyor.", "Dehşet içindeyim, yangın var!"], method=method)[
        "arousal"
    ]
    assert calm < alarmed


@both_methods
def test_a_text_without_words_keeps_its_row_and_has_no_score(method):
    scores = playlens.score_texts(["", None, "...", "güzel \ud83d", " \n", "😀", float("nan")], method=method)
    assert scores["valence"].is_not_null().arg_true().to_list() == [3] and len(scores) == 7
    assert playlens.score_texts([], method=method).schema == scores.schema
    assert len(playlens.score_texts("çok güzel", method=method)) == 1


@both_methods
def test_a_score_does_not_depend_on_the_other_texts(method):
    text = "Melankolik dev ağlamadı."
    together = playlens.score_texts(["Evet.", text, "Bu upuzun, karmakarışık bir cümle. " * 3, text], method=method)
    alone = playlens.score_texts([text], method=method)
    assert together.row(1) == together.row(3) == pytest.approx(alone.row(0), abs=1e-5)


@both_methods
def test_capitals_change_no_score(method):
    scores = playlens.score_texts(
        ["ışıktan hiç korkmadım", "IŞIKTAN HİÇ KORKMADIM", "ışıktan HİÇ korkmadım"], method=method
    )
    assert scores["valence"].to_list() == pytest.approx([scores["valence"][0]] * 3)


def test_a_long_text_is_read_to_its_end():
    opening = "Kutu masanın üstünde duruyor. " * 30
    words = context_words([opening + "Çok mutluyum!", opening + "Çok üzgünüm!"], "tr")
    happy, sad = words.filter(word_no=122)["valence"]
    assert happy > sad and words["valence"].null_count() == 0
    assert words["weight"].sum() == pytest.approx(len(words), rel=0.02)


@both_methods
@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(
        st.text(max_size=12)
        | st.sampled_from(["çok", "değil", "yok", "İ'I", "not", "so", "sevmiyom", "can't", "3'ü", "ne"]),
        max_size=6,
    ),
    st.sampled_from(["tr", "en"]),
)
def test_any_text_gets_one_row_within_range(method, pieces, language):
    (row,) = playlens.score_texts([" ".join(pieces)], language, method).select("valence", "arousal", "coverage").rows()
    assert all(value is None or -1 <= value <= 1 for value in row)


def test_what_is_not_text_is_refused():
    with pytest.raises(TypeError, match="strings or None, not int"):
        playlens.score_texts([3])


@pytest.mark.parametrize("options", [{"language": "de"}, {"method": "bert"}])
def test_an_unknown_option_is_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be one of"):
        playlens.score_texts(["x"], **options)
