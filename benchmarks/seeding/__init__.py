"""Filling a site. Only these modules and the drill's audit load Django."""
