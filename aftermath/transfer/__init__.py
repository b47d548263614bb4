"""Moving a campaign, or a whole site, in a file. See docs/moving.md."""
