"""A study's own lexicon and stop list, through Dagster to the warehouse."""

import pytest


def test_a_change_of_lexicon_leaves_the_context_scores_alone(live):
    live.add("C01/1", "Ç: Zürafa çok mutlu!\nT: Kedi ağlıyor.\nÇ: (susuyor)\n")
    live.run()
    query = "select valence from text_affect where method = ? order by utterance_no"
    context = live.rows(query, "context")
    assert context[0] > context[1] and live.rows(query, "lexicon")[1][0] < 0

    live.write("words.csv", "kelime;değerlik\nzürafa;2\nkedi;9\n")
    live.write("skip.txt", "kedi\n")
    live.write("playlens.toml", '[text]\nlexicon = "words.csv"\nstop_list = "skip.txt"\n')
    rebuilt = {asset for _, asset in live.rebuilt_by_run()}
    assert {"text_affect", "text_chunks", "word_affect"} <= rebuilt and not rebuilt & {"context_words", "utterances"}
    assert live.rows(query, "context") == context
    assert live.value(query, "lexicon") == pytest.approx(-0.75, abs=0.15) and live.rows(query, "lexicon")[1] == (None,)
    assert live.rows("select source from word_affect where word = 'kedi' order by method") == [("context",), ("stop",)]

    live.write("words.csv", "kelime;değerlik\nzürafa;6\n")
    live.run()
    assert "valence_scale" in live.value("select problem from sessions")
