import polars as pl
import pytest

from playlens.text.files import lexicon_rows
from playlens.text.lexicon import Lexicon, built_in_lexicon
from playlens.text.lookup import lexicon_words
from playlens.text.pooling import by_utterance
from playlens.text.words import as_entry


def words(text, language="tr", lexicon=None):
    return lexicon_words([text], lexicon or built_in_lexicon(language))


def score(text, language="tr", lexicon=None):
    return by_utterance(pl.DataFrame({"text_no": [0]}), words(text, language, lexicon), ["text_no"]).row(0, named=True)


def valence(text, language="tr", lexicon=None):
    return score(text, language, lexicon)["valence"]


@pytest.mark.parametrize(
    ("word", "lemma", "negated"),
    [
        ("korkuyorum", "korkmak", False),
        ("korkmuyorum", "korkmak", True),
        ("korkma", "korkmak", True),
        ("korkmam", "korkmak", True),
        ("sevmeyiz", "sevmek", True),
        ("sevemem", "sevmek", True),
        ("ağlamadan", "ağlamak", True),
        ("ağlamayı", "ağlamak", False),
        ("kızdım", "kızmak", False),
        ("kızmadım", "kızmak", True),
        ("kızım", "kız", False),
        ("yenildik", "yenilmek", False),
        ("sakinleşemedi", "sakinleşmek", True),
        ("mutsuzum", "mutsuz", False),
        ("dondurma", "dondurma", False),
        ("oynayalım", "oynamak", False),
        ("oynuycam", "oynamak", False),
        ("ağlamıycam", "ağlamak", True),
        ("sevmiyom", "sevmek", True),
        ("KIZGINIM", "kızgın", False),
        ("İYİYİM", "iyi", False),
        ("uzgunum", "üzgün", False),
        ("güzeeel", "güzel", False),
        ("IYIYIM", "iyi", False),
        ("kopekler", "köpek", False),
        ("kirilmadi", "kırılmak", True),
        ("küsmicem", "küsmek", True),
        ("gelince", "gelmek", False),
        ("alayım", "almak", False),
        ("altında", "alt", False),
        ("yedim", "yemek", False),
        ("oldu", "olmak", False),
        ("suyun", "su", False),
    ],
)
def test_turkish_words_lead_to_their_lemma_and_polarity(word, lemma, negated):
    assert words(word).select("lemma", "negated", "source").rows() == [(lemma, negated, "listed")]


@pytest.mark.parametrize(
    ("text", "language", "negated"),
    [
        ("mutlu değilim", "tr", ["mutlu"]),
        ("kendimi iyi hissetmiyorum", "tr", ["iyi", "hissetmiyorum"]),
        ("yemek güzel olmadı", "tr", ["güzel"]),
        ("kötü bir oyun değil", "tr", ["kötü"]),
        ("canavarları sevmiyorum", "tr", ["sevmiyorum"]),
        ("üzgün veya kızgın değilim", "tr", ["üzgün", "kızgın"]),
        ("kalbimi kırmadın", "tr", ["kalbimi", "kırmadın"]),
        ("düştüm ama ağlamadım", "tr", ["ağlamadım"]),
        ("kötü oynamadım", "tr", ["kötü"]),
        ("güzel bir tatil değil", "tr", ["güzel", "tatil"]),
        ("köpek kovalamadı", "tr", ["kovalamadı"]),
        ("ne üzgünüm ne de kızgınım", "tr", ["üzgünüm", "kızgınım"]),
        ("ne de güzel", "tr", []),
        ("hic mutlu degilim", "tr", ["mutlu"]),
        ("güzel, değil mi?", "tr", []),
        ("güzel değil mi", "tr", []),
        ("sevmiyor değilim", "tr", []),
        ("yok, çok güzel", "tr", []),
        ("uyumam lazım", "tr", []),
        ("I don’t like monsters", "en", ["like"]),
        ("I do not think it is funny", "en", ["funny"]),
        ("not a good friend", "en", ["good", "friend"]),
        ("not a bad friend", "en", ["bad"]),
        ("I am not feeling sad or angry", "en", ["sad", "angry"]),
        ("not sad but angry", "en", ["sad"]),
        ("nobody loves me", "en", ["loves"]),
        ("no I love it", "en", []),
        ("I can't wait", "en", []),
    ],
)
def test_negation_finds_its_word(text, language, negated):
    assert words(text, language).filter("negated")["word"].to_list() == negated


def test_a_clause_ends_on_its_verb():
    assert words("yarın gelir")["lemma"][-1] == "gelmek"
    assert words("gelir")["lemma"][0] == "gelir"


def test_negation_turns_the_sign():
    assert valence("mutlu") > 0 > max(valence("mutlu değil"), valence("mutsuz"))
    assert valence("korkuyorum") < 0 < valence("korkmuyorum") < valence("mutlu")


@pytest.mark.parametrize(
    ("language", "weak", "plain", "strong"),
    [
        ("tr", "biraz korktum", "korktum", "çok korktum"),
        ("tr", "canım biraz sıkıldı", "canım sıkıldı", "canım acayip sıkıldı"),
        ("en", "a little bit scared", "scared", "very very scared"),
        ("en", "I kind of hate it", "I hate it", "I hate it so much"),
    ],
)
def test_intensifiers_move_valence_and_arousal(language, weak, plain, strong):
    weak, plain, strong = (score(text, language) for text in (weak, plain, strong))
    assert 0 > weak["valence"] > plain["valence"] > strong["valence"] >= -1
    assert weak["arousal"] < plain["arousal"] < strong["arousal"]


def test_an_interjection_is_rated_and_strengthens_the_rest():
    exclaimed = words("Eyvah, kırıldı!")["valence"]
    assert exclaimed[0] < 0 and exclaimed[1] < valence("kırıldı")
    assert valence("yaşasın") > 0.5


def test_stop_words_and_names_are_skipped():
    assert valence("Anneciğim, babam, Barış'ın") is None
    assert valence("annem ve Barış ağladı") == valence("ağladı")
    assert valence("Merhaba, Umut.") == valence("Merhaba.") and valence("Umut var.") > 0
    assert valence("Selim geldi.") == valence("geldi")
    own = Lexicon("tr", stop_list=["CANAVAR", "oyun hamuru"])
    assert valence("canavarlar oyun hamuru", lexicon=own) is None and valence("annem", lexicon=own) > 0


def test_real_words_that_are_not_listed_are_estimated_and_others_are_not():
    assert words("melankolik xqzt")["source"].to_list() == ["estimated", "unknown"]
    assert score("bu melankolik xqzt")["coverage"] == 0.5
    assert valence("despondent", "en") < 0 < valence("jubilant", "en")
    assert (score("xqzt")["valence"], score("xqzt")["coverage"]) == (None, 0)


def test_a_users_lexicon_replaces_the_built_in_one():
    own = Lexicon("tr", [("MUTLU", (0.6, None)), ("Mutlu", (0.2, None)), ("içi kararmak", (-0.5, 0.1))])
    assert valence("mutluyum", lexicon=own) == pytest.approx(0.4)
    assert score("mutluyum", lexicon=own)["arousal"] is None
    assert valence("mutsuzum", lexicon=own) < 0
    assert valence("içim karardı", lexicon=own) == pytest.approx(-0.5)
    assert valence("çok korkuyorum", lexicon=own) is None


@pytest.mark.parametrize("language", ["tr", "en"])
def test_the_shipped_lexicon_is_keyed_as_words_are_and_rated_within_its_scale(language):
    rows = lexicon_rows(language)
    assert len({row[0] for row in rows}) == len(rows) > 1000
    assert all(as_entry(word, language) == word and all(1 <= float(x) <= 9 for x in rest) for word, *rest in rows)
