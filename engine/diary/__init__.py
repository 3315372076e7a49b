"""Using a diary: browsing, logging, lists, tags, bulk changes and undo."""
