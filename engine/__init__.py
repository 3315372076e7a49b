"""All of Matinee's logic. Nothing here imports Textual or prints."""
