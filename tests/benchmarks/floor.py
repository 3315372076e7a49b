"""The fastest that any Textual app can be: an empty app that answers a key or, given an argument, a 200-row table.

Over the table, Ctrl+P opens Textual's own palette, and m a modal form as large as the log form.
"""

import sys

from textual.app import App
from textual.widgets import Static


class Empty(App):
    def compose(self):
        yield Static("Painted")

    def key_j(self):
        self.query_one(Static).update("Answered")


def with_table():
    from textual.screen import ModalScreen
    from textual.widgets import Checkbox, DataTable, Input, TextArea

    class Form(ModalScreen):
        def compose(self):
            yield from (Input(), Input(), Input(), Checkbox(), TextArea())

        def key_escape(self):
            self.dismiss()

    class Table(App):
        def compose(self):
            table = DataTable(cursor_type="row")
            table.add_columns("Stars", "Title", "Year", "Genre", "Others")
            table.add_rows(("4.1", f"Painted film number {row}", "1995", "Crime", "3.9") for row in range(200))
            yield table

        def key_m(self):
            self.push_screen(Form())

    return Table()


if __name__ == "__main__":
    (Empty() if len(sys.argv) == 1 else with_table()).run()
