"""The parts of `serve`: the data folder, upgrades, the network, middleware and workers."""
