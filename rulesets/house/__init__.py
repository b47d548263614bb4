"""A group's own tables: as data, in words and in files."""
