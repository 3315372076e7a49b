"""The widgets that every page shares. They take immutable values and post messages."""
