"""What shows several apps at once."""
