"""The overview of a person's lists, with how much of each is seen."""

from collections.abc import Hashable, Sequence

from engine.diary.lists import ListProgress
from engine.profiles.records import FilmList
from engine.session.session import Session
from engine.text import counted
from tui.model.actions import Action, with_hint
from tui.model.requests import Go, ListsOverview, Request
from tui.model.styled_text import BLANK, Line, dim, dotted, key, plain, strong, yours
from tui.model.view import Detail, ListColumn
from tui.pages.parts.by_name import go_to_by_name
from tui.pages.parts.list_keys import ListKeys, ask_for_text
from tui.pages.parts.page import ListPage

_BAR, _FIRST_FILMS = 8, 30
_NEED_A_LIST = ("open", "describe_list", "rank_list", "rename_list", "delete_list")


def _bar(row: ListProgress) -> Line:
    filled = max(_BAR * row.percent // 100, min(row.seen, 1))
    return [yours("━" * filled), dim("·" * (_BAR - filled))]


class ListsPage(ListKeys[ListProgress], ListPage[ListProgress, ListProgress]):
    def __init__(self, session: Session, at: int | None = None) -> None:
        super().__init__(session)
        for film_list in session.browsing.lists:
            if film_list.id == at:
                self.show_list(film_list)

    def load(self) -> list[ListProgress]:
        return self.session.lists.overview()

    def do_filter(self) -> Request:
        return go_to_by_name(self.cursor, lambda each: each.film_list.name)

    def key(self, item: ListProgress) -> Hashable:
        return item.film_list.id

    def rows(self, items: Sequence[ListProgress]) -> Sequence[ListProgress]:
        return items

    def columns(self) -> Sequence[ListColumn[ListProgress]]:
        def ranked(row: ListProgress) -> Line:
            return [key(" #")] if row.film_list.ranked else BLANK

        def about(row: ListProgress) -> Line:
            return [dim(" ".join(row.film_list.description[:200].split()))]

        return [
            ListColumn("List", lambda row: [plain(row.film_list.name)], width=14, share=3, widest=48, tail=ranked),
            ListColumn("Films", lambda row: [dim(f"{row.films:,}")], width=6, right=True),
            ListColumn("Seen", lambda row: [yours(f"{row.percent}%")], width=4, right=True),
            ListColumn("", _bar, width=_BAR),
            ListColumn("Description", about, width=16, share=4, from_width=80),
        ]

    def detail(self, item: ListProgress) -> Detail:
        film_list, session = item.film_list, self.session
        body: list[Line] = [BLANK, [plain(film_list.description)], BLANK] if film_list.description else [BLANK]
        for position, record in enumerate(session.lists.first_records(film_list, _FIRST_FILMS), 1):
            seen = yours("✓ " if record.watched or record.liked else "  ")
            body.append([key(f"{position:>2} " if film_list.ranked else ""), seen, plain(session.film(record).label)])
        if item.films > _FIRST_FILMS:
            body.append([dim(f"and {item.films - _FIRST_FILMS:,} more")])
        summary = [[strong(film_list.name)], [dim(dotted(str(item), "ranked" if film_list.ranked else ""))]]
        return Detail(subject=film_list.id, title="List", summary=summary, body=body)

    def heading(self) -> Line:
        return [strong("Your lists")]

    def list_title(self) -> str:
        return "By name"

    def list_summary(self) -> str:
        return counted(len(self.cursor.items), "list")

    def when_empty(self) -> str:
        return "You have no lists yet. n makes one, and a on any film adds it to one."

    def hints(self) -> Sequence[str | Action]:
        whole = ("describe_list", "rank_list", "rename_list", with_hint("delete_list", "delete"), "export")
        return ("open", with_hint("new_list", "new"), *whole, with_hint("back", "watchlist"))

    def offers(self, action: str) -> bool:
        return self.cursor.current is not None or action not in _NEED_A_LIST

    def why_no_film_keys(self) -> str:
        return "Enter opens the list, and its films."

    def chosen_list(self) -> FilmList | None:
        return self.cursor.current.film_list if self.cursor.current else None

    def show_list(self, film_list: FilmList) -> None:
        self.refresh()
        self.cursor.go_to(ListProgress(film_list, seen=0))

    def do_open(self) -> Request:
        return Go(ListsOverview(self._own_list().id, opened=True))

    def do_describe_list(self) -> Request:
        shown, edits = self._own_list(), self.session.edits
        title = f"Description of “{shown.name}”"
        return ask_for_text(title, shown.description, lambda text: edits.edit_list(shown, description=text))
