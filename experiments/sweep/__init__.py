"""Sweeps: every combination of some arguments, played into a folder of results."""
