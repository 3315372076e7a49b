"""The floor that Textual sets: an empty app, or with an argument a 200-row DataTable."""

import sys

from textual.app import App
from textual.widgets import Static


class Floor(App):
    def compose(self):
        if len(sys.argv) == 1:
            yield Static("Painted")
            return
        from textual.widgets import DataTable

        table = DataTable(cursor_type="row")
        table.add_columns("Stars", "Title", "Year", "Genre", "Others")
        table.add_rows(("4.1", f"Painted film number {row}", "1995", "Crime", "3.9") for row in range(200))
        yield table


Floor().run()
