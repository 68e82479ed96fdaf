"""Measures the figures that the docs quote. `python -m scripts.studies [NAME ...]` rewrites them."""
