"""Every way out of captivity. It is one mechanism, and each ruleset states its `Captivity`."""
