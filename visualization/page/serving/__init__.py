"""Serving the page to browsers, with Solara."""
