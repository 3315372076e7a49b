"""Playing a film, counting how much of it was played, and logging it near the end."""
