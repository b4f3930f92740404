"""Features of play segments, models of CPTI scores, and the statistics that say how far to trust them."""
