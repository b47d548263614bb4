"""Queries that read a campaign and change nothing."""
