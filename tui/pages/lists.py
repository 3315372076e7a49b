"""The overview of the user's lists, with how much of each has been seen."""

from engine.diary.lists import ListProgress
from engine.profiles.records import FilmList
from engine.session.session import Session
from engine.text import counted
from tui.model.actions import with_hint
from tui.model.requests import Go, ListsOverview, Request
from tui.model.styled_text import BLANK, Line, dim, dotted, key, plain, strong, yours
from tui.model.view import Detail, ListColumn
from tui.pages.parts.list_keys import ListKeys, ask_for_text
from tui.pages.parts.page import ListTable, Page, PageText

_BAR_WIDTH, _FILMS_IN_PANE = 8, 30
_ACTIONS_ON_A_LIST = ("open", "describe_list", "rank_list", "rename_list", "delete_list")
_HINTS = (
    "open", with_hint("new_list", "new"), "describe_list", "rank_list", "rename_list",
    with_hint("delete_list", "delete"), "export", with_hint("back", "watchlist"),
)  # fmt: skip


class ListsPage(Page[ListProgress]):
    def __init__(self, session: Session, list_id: int | None = None) -> None:
        """The cursor starts on the list with that id."""
        super().__init__(session, key=lambda row: row.film_list.id)
        self._list_keys = self._add(ListKeys(session, self._list_under_cursor, self._show_list))
        for film_list in session.browsing.lists:
            if film_list.id == list_id:
                self._show_list(film_list)

    def load(self) -> list[ListProgress]:
        return self.session.lists.overview()

    def text(self) -> PageText:
        return PageText(
            heading=[strong("Your lists")],
            list_title="By name",
            list_summary=counted(len(self.cursor.items), "list"),
            hints=_HINTS,
            when_empty="You have no lists yet. Press n to make one, or a on any film to add it to a list.",
            no_film_keys="That key works on films. Press Enter to open the list first.",
        )

    def table(self) -> ListTable[ListProgress, ListProgress]:
        columns: list[ListColumn[ListProgress]] = [
            ListColumn("List", lambda row: [plain(row.film_list.name)], width=14, share=3, widest=48, tail=_ranked),
            ListColumn("Films", lambda row: [dim(f"{row.films:,}")], width=6, right=True),
            ListColumn("Seen", lambda row: [yours(f"{row.percent}%")], width=4, right=True),
            ListColumn("", _progress_bar, width=_BAR_WIDTH),
            ListColumn("Description", _description, width=16, share=4, from_width=80),
        ]
        return ListTable(columns)

    def detail(self, item: ListProgress) -> Detail:
        film_list, session = item.film_list, self.session
        body: list[Line] = [BLANK, [plain(film_list.description)], BLANK] if film_list.description else [BLANK]
        for position, record in enumerate(session.lists.first_records(film_list, _FILMS_IN_PANE), 1):
            seen = yours("✓ " if record.watched or record.liked else "  ")
            body.append([key(f"{position:>2} " if film_list.ranked else ""), seen, plain(session.film(record).label)])
        if item.films > _FILMS_IN_PANE:
            body.append([dim(f"and {item.films - _FILMS_IN_PANE:,} more")])
        summary = [[strong(film_list.name)], [dim(dotted(str(item), "ranked" if film_list.ranked else ""))]]
        return Detail(subject=film_list.id, title="List", summary=summary, body=body)

    def offers(self, action: str) -> bool:
        return self.cursor.current is not None or action not in _ACTIONS_ON_A_LIST

    def do_filter(self) -> Request:
        return self.cursor.choose_by_name(lambda row: row.film_list.name)

    def do_open(self) -> Request:
        return Go(ListsOverview(self._list_keys.current_list().id, opened=True))

    def do_describe_list(self) -> Request:
        film_list, edits = self._list_keys.current_list(), self.session.edits
        title = f"Description of “{film_list.name}”"
        return ask_for_text(title, film_list.description, lambda text: edits.edit_list(film_list, description=text))

    def _list_under_cursor(self) -> FilmList | None:
        return self.cursor.current.film_list if self.cursor.current else None

    def _show_list(self, film_list: FilmList) -> None:
        self.refresh()
        self.cursor.go_to(ListProgress(film_list, seen=0))


def _ranked(row: ListProgress) -> Line:
    return [key(" #")] if row.film_list.ranked else BLANK


def _progress_bar(row: ListProgress) -> Line:
    filled = max(_BAR_WIDTH * row.percent // 100, min(row.seen, 1))
    return [yours("━" * filled), dim("·" * (_BAR_WIDTH - filled))]


def _description(row: ListProgress) -> Line:
    return [dim(" ".join(row.film_list.description[:200].split()))]
