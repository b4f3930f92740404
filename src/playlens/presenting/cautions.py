"""The sentences that say how far to trust what is shown."""

from collections.abc import Iterable, Sequence

from playlens.presenting.queries import Row
from playlens.presenting.wording import Wording

CHANCE_Z = 2  # synchrony within this many standard deviations of its surrogates


def simulation(say: Wording, sessions: Iterable[bool | None], estimates: bool = False) -> str | None:
    """What is made up, if anything. `sessions` and `estimates` say which of those shown are simulated."""
    marks = [bool(mark) for mark in sessions]
    if marks and all(marks):
        return say("Simulated data. It is made up, and says nothing about any real child.")
    sentences = []
    if any(marks):
        counts = {"count": sum(marks), "total": len(marks)}
        sentences.append(say("Simulated sessions: {count} of {total}. They say nothing about real children.", **counts))
    if estimates:
        sentences.append(say("The estimates come from models trained on simulated data, so do not rely on them."))
    return " ".join(sentences) or None


def research_only(say: Wording) -> str:
    return say("A research tool, not a diagnostic device. Its estimates do not replace a clinician's judgement.")


def verdict(say: Wording, beats_baseline: bool | None) -> str:
    if beats_baseline is None:
        return say("No estimate")
    return say("Better than guessing") if beats_baseline else say("No better than guessing")


def scale_title(say: Wording, scale: str, is_guesswork: bool) -> str:
    return say("{scale} (no better than guessing)", scale=say.term(scale)) if is_guesswork else say.term(scale)


def guesswork(say: Wording, scales: Sequence[str]) -> str:
    return say(
        "{scales}: the model was no better than guessing the average score. Do not rely on these estimates.",
        scales=", ".join(map(say.term, scales)),
    )


def synchrony(say: Wording, row: Row) -> str:
    if row["surrogate_z"] is None:
        return say("Too little was seen to tell")
    if row["surrogate_z"] < CHANCE_Z:
        return say("No more in step than by chance")
    if not row["lead_s"] or (row["lead_z"] or 0) < CHANCE_Z:
        return say("More in step than by chance")
    leader = say.term("child" if row["lead_s"] > 0 else "therapist")
    seconds = say.number(abs(row["lead_s"]))
    return say("More in step than by chance. {leader} leads by {seconds} s", leader=leader, seconds=seconds)


def unfinished(say: Wording, session: Row) -> str:
    if session["status"] == "pending":
        return say("This session is still waiting to be processed.")
    return say(
        "This session failed, so its results may be missing or old. The cause: {cause}", cause=session["problem"]
    )


def doubtful(say: Wording, count: int) -> str:
    return say("Spells in which child and therapist may be confused, not yet reviewed: {count}.", count=count)


def score_key(say: Wording) -> str:
    return say("From 0 to 5. ● is the model's estimate, with its 90% interval. ◆ is the clinicians' score.")


def no_scores(say: Wording) -> str:
    return say("No scores. Enter CPTI scores in cpti.csv. Estimates need enough scored children, and enough observed.")


def timeline_key(say: Wording) -> str:
    return say(
        "Valence runs from unpleasant to pleasant, and arousal from calm to excited. In a gap, nothing was observed."
    )


def video_gone(say: Wording) -> str:
    return say("The video is no longer in the session's folder. Put it back to watch.")
