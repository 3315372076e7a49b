"""How the app runs on Textual: keys, threads and themes."""
