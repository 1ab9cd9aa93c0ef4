"""The run directory, the command-line jar and import hooks, which the other packages share."""
