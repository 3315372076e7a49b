"""Sources that are reached over the network: media servers, and streaming services through Watchmode."""
