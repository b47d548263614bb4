"""Users, signing up and signing in."""
