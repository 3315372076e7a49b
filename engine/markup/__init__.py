"""Notes with emphasis: typed marks, Letterboxd's HTML, and escaping for Markdown."""
