"""The plain values that pages and widgets exchange. Nothing here imports Textual."""
