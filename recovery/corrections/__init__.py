"""Putting the record right: voiding, correcting and late casualties."""
