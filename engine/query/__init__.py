"""The query language: its terms, and parsing text into them. It needs no library and no diary."""
