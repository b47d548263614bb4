"""The ways out of captivity, shared by all games. Each ruleset states its own `Captivity`."""
