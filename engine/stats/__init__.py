"""A diary's statistics, and the year in review."""
