"""Hues after Okabe and Ito, which the colour-blind tell apart. Shape or a label always says the same as colour."""

ROLE_COLOURS = {"child": "#1673b4", "therapist": "#dd8400"}  # the hues of the skeletons on video
ESTIMATE = "#00795c"
UNTRUSTED = "#8a949e"  # an estimate that is no better than guessing
ALERT = "#a8327a"
INK = "#1d2b36"
MUTED = "#5a6875"
RULE = "#e4e8ec"
