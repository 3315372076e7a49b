"""How the app runs on Textual: keys, threads, themes, and the uses of its private API."""
