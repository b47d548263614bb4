"""A battle while it is being played: its crews, markers and rout tests."""
