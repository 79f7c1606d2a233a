"""The round, in `round.py`, and the drivers that play it."""
