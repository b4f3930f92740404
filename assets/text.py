"""The affect in what was said."""

import polars as pl

from playlens.assets.declare import Uses, session_asset
from playlens.assets.jobs import SessionJob
from playlens.readers.lexicon import read_lexicon, read_stop_list
from playlens.tables.text import CONTEXT_WORDS, TEXT_AFFECT, TEXT_CHUNKS, WORD_AFFECT
from playlens.text.files import context_models, lexicon_models
from playlens.text.pooling import number_words, session_tables


@session_asset(CONTEXT_WORDS, version=1, uses=lambda s: Uses(settings=[s.language], models=context_models(s.language)))
def context_words(job: SessionJob, utterances: pl.DataFrame) -> pl.DataFrame:
    from playlens.text import context

    return number_words(context.context_words(utterances["spoken"].to_list(), job.settings.language), utterances)


@session_asset(
    TEXT_AFFECT,
    TEXT_CHUNKS,
    WORD_AFFECT,
    version=1,
    uses=lambda s: Uses(settings=[s.language, s.text], models=lexicon_models(s.language, built_in=not s.text.lexicon)),
)
def text_affect(job: SessionJob, utterances: pl.DataFrame, context_words: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    from playlens.text.lexicon import Lexicon
    from playlens.text.lookup import lexicon_words

    settings, ratings = job.settings.text, None
    if settings.lexicon:
        own = read_lexicon(settings.lexicon, settings.valence_scale, settings.arousal_scale)
        job.report(*own.problems)
        job.describe(TEXT_AFFECT, f"{settings.lexicon.name}: {len(own.ratings)} entries on the scales {own.scales}.")
        ratings = own.ratings
    lexicon = Lexicon(
        job.settings.language, ratings, read_stop_list(settings.stop_list) if settings.stop_list else None
    )
    words = number_words(lexicon_words(utterances["spoken"].to_list(), lexicon), utterances)
    return session_tables(utterances, {"lexicon": words, "context": context_words})
