"""Keeps open pages up to date, by pushing each change to them as HTML."""
