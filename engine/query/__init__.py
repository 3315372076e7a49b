"""The query language: its terms, and parsing text into them. It needs neither a library nor a diary."""
