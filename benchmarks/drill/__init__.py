"""Whole evenings played over HTTP while things break."""
