"""What was said in a turn, without the transcriber's notes and CHAT's codes."""

import re

_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>\d][^<>]*>|\*(?<!\S\*)[^\s*][^*]*\*(?!\w)")
_CHAT_SIGN = re.compile(r"\x15|\[[:/]|> ?\[")
_CHAT_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\x15[^\x15]*\x15", " "),  # a time mark
        (r"(<[^<>]*>|(?<!\S)[^\s<>]+) ?\[::? ([^\[\]]+)\]", r"\2"),  # the word meant: gidiyo [: gidiyor]
        (r"(<[^<>]*>|(?<!\S)[^\s<>]+) ?\[/+\]", " "),  # a false start: <ben de> [/] ben de
        (r"<([^<>]*)>(?= ?\[)", r"\1"),  # words that a code applies to
    )
]
_SWALLOWED = re.compile(r"\((?<=\w\()([^\W\d]{1,2})\)|\(([^\W\d]{1,2})\)(?=\w)")  # gidiyo(r)
_CODE_SIGN = re.compile(r"[&+@xXwW]|yyy|YYY")
_LOOSE_STOP = re.compile(r" (?=[.,!?;](?: |$))")
_WORD = re.compile(r"[^\W0_]")  # CHAT and its kin write 0 for a turn without speech
_CODE = re.compile(
    r"(?<!\S)(&[=+~*-]?\w\S*|\+[./<^\"+,!?]\S*|(?i:xxx+|yyy|www)(?![\w.]\w))|(?<=\w)@[a-z]{1,3}(:\w+)?\b(?!\.\w)"
)


def spoken(text: str) -> str:
    for pattern, replacement in _CHAT_REWRITES if _CHAT_SIGN.search(text) else ():
        text = pattern.sub(replacement, text)
    text = _SWALLOWED.sub(r"\1\2", text)
    for _ in range(3):  # a note may hold another
        text, notes = _NOTE.subn(" ", text)
        if not notes:
            break
    text = " ".join((_CODE.sub("", text) if _CODE_SIGN.search(text) else text).split())
    return _LOOSE_STOP.sub("", text) if _WORD.search(text) else ""
