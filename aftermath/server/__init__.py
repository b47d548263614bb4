"""What `serve` needs: the data folder, upgrades, the network and the middleware."""
