"""Bringing a history in from other services, and taking it out again."""
