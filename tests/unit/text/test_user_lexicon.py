import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playlens.problems import InputError
from playlens.readers.lexicon import read_lexicon, read_stop_list


def saved(folder, text, encoding="utf-8"):
    path = folder / "lexicon.csv"
    path.write_text(text, encoding=encoding)
    return path


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sampled_from([(0, 1), (1, 5), (1, 7), (1, 9), (1, 10), (0, 100), (-1, 1), (-3, 3), (-4, 4)]),
    st.lists(st.floats(-0.95, 0.95), max_size=5),
)
def test_any_common_scale_is_brought_to_the_same_one(tmp_path_factory, scale, middle):
    low, high = scale
    expected = [-0.95, *middle, 0.95]
    rows = "".join(f"w{n},{low + (x + 1) / 2 * (high - low):.6f}\n" for n, x in enumerate(expected))
    lexicon = read_lexicon(saved(tmp_path_factory.mktemp("scale"), f"word,valence\n{rows}"))
    assert [valence for _, (valence, _) in lexicon.ratings] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (",Word,V.Mean.Sum,V.SD.Sum,A.Mean.Sum\n1,üzgün,2,1.1,4\n2,neşeli,8.5,0.9,6\n", "utf-8"),
        ("Sözlüğüm\n\nKELİME;Değerlik;Uyarılma\nüzgün;2;4\n\nneşeli;8,5;6\n", "cp1254"),
        ("term\tarousal\tvalence\nüzgün\t4\t2\nneşeli\t6\t8.5\n", "utf-16"),
    ],
)
def test_lexicons_as_people_save_them(tmp_path, text, encoding):
    assert read_lexicon(saved(tmp_path, text, encoding)).ratings == [
        ("üzgün", (-0.75, -0.25)),
        ("neşeli", (0.875, 0.25)),
    ]


def test_the_senses_of_a_word_are_entries_of_that_word(tmp_path):
    lexicon = read_lexicon(saved(tmp_path, "word,valence\nbank (river),9\nbank (money),1\n"))
    assert [word for word, _ in lexicon.ratings] == ["bank", "bank"]


def test_signed_valence_with_unsigned_arousal_has_two_scales(tmp_path):
    lexicon = read_lexicon(saved(tmp_path, "word,valence,arousal\nsad,-2.7,1.5\nglad,3,5\n"))
    assert lexicon.scales == {"valence": (-3, 3), "arousal": (1, 5)}


def test_a_scale_that_does_not_show_is_asked_for(tmp_path):
    path = saved(tmp_path, "word,valence\nnice,6\nfine,7\n")
    with pytest.raises(InputError, match=r"from 6 to 7.*valence_scale"):
        read_lexicon(path)
    assert read_lexicon(path, (1, 9)).ratings == [("nice", (0.25, None)), ("fine", (0.5, None))]
    with pytest.raises(InputError, match="line 2: valence 6 is outside its scale of 1 to 5"):
        read_lexicon(path, (1, 5))


def test_bad_rows_are_named_by_line(tmp_path):
    lexicon = read_lexicon(saved(tmp_path, "word,valence\nsad,1\nodd,high\n,4\nunrated,\nglad,9\n"))
    assert [problem.line for problem in lexicon.problems] == [3, 4] and len(lexicon.ratings) == 2


@pytest.mark.parametrize(("text", "cause"), [("word,score\na,1\n", "no column valence"), ("word,valence\n", "no word")])
def test_an_unusable_lexicon_says_why(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_lexicon(saved(tmp_path, text))


def test_a_stop_list_by_lines_or_commas(tmp_path):
    assert read_stop_list(saved(tmp_path, "# aile, evde\nanne, baba\r\n\noyun hamuru\n")) == [
        "anne",
        "baba",
        "oyun hamuru",
    ]
