"""The demo study: real footage, and a simulated cohort that says so."""
