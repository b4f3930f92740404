"""What was said in a turn, without the transcriber's notes and CHAT's codes."""

import re

_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>\d][^<>]*>|(?<!\S)\*[^\s*][^*]*\*(?!\w)")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\x15[^\x15]*\x15", " "),  # a time mark
        (r"(<[^<>]*>|(?<!\S)[^\s<>]+) ?\[::? ([^\[\]]+)\]", r"\2"),  # the word meant: gidiyo [: gidiyor]
        (r"(<[^<>]*>|(?<!\S)[^\s<>]+) ?\[/+\]", " "),  # a false start: <ben de> [/] ben de
        (r"<([^<>]*)>(?= ?\[)", r"\1"),  # words that a code applies to
        (r"(?<=\w)\(([^\W\d]{1,2})\)|\(([^\W\d]{1,2})\)(?=\w)", r"\1\2"),  # swallowed letters: gidiyo(r)
    )
]
_CODE = re.compile(
    r"(?<!\S)(&[=+~*-]?\w\S*|\+[./<^\"+,!?]\S*|(?i:xxx+|yyy|www)(?![\w.]\w))|(?<=\w)@[a-z]{1,3}(:\w+)?\b(?!\.\w)"
)


def spoken(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    for _ in range(3):  # a note may hold another
        text = _NOTE.sub(" ", text)
    text = " ".join(_CODE.sub("", text).split())
    # CHAT and its kin write 0 for a turn without speech.
    return re.sub(r" (?=[.,!?;](?: |$))", "", text) if re.search(r"[^\W0_]", text) else ""
