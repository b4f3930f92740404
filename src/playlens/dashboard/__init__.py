"""The clinician's dashboard, on Dash."""
