"""Filling in what format version 1 did not store: battles' musters and steps' outcomes."""
