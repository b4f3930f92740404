"""Files for people to take away: the session report, and the tables in other programs' formats."""
