"""The sources on this machine, and the files or titles in one of them."""

from collections.abc import Hashable
from functools import partial
from pathlib import PurePath

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.session.app_context import AppContext
from engine.sources.contents import Outcome, SourceContents
from engine.sources.store import NOT_A_FILM, Source, StoredEntry
from engine.text import counted
from tui.flows import signing_in
from tui.flows import sources as flows
from tui.model.actions import with_hint
from tui.model.jobs import Jobs
from tui.model.requests import Choose, Go, InSource, Option, RefreshSource, Request, ShowMessage
from tui.model.styled_text import BLANK, Line, TextSpan, TextStyle, dim, dotted, key, plain, secondary, strong
from tui.model.view import Detail, ListColumn
from tui.pages.parts.film_detail import film_summary
from tui.pages.parts.page import ListTable, Page, PageText
from tui.pages.parts.switches import view_tabs_line
lazy from tui.flows.server_history import history_menu

_ACTIONS_ON_A_SOURCE = ("open", "refresh_source", "server_history", "sign_in", "rename_source", "remove_source")
_MOST_PROBLEMS, _MOST_FILMS_FOUND = 50, 12
_VIEWS = {
    "To check": (Outcome.DOUBTFUL, Outcome.UNKNOWN),
    "Matched": (Outcome.MATCHED,),
    "Not films": (Outcome.NOT_A_FILM,),
}


class SourcesPage(Page[SourceContents]):
    is_part_of_tab = False

    def __init__(self, context: AppContext, jobs: Jobs) -> None:
        super().__init__(context.session, key=lambda contents: contents.source.id)
        self._context, self._progress = context, jobs.sources

    def version(self) -> Hashable:
        return self.session.availability

    def load(self) -> list[SourceContents]:
        return [self.session.source_contents(source) for source in self._context.sources.all()]

    def refresh(self, *, hold: bool = True) -> None:
        count = len(self.cursor.items)
        super().refresh(hold=hold)
        if len(self.cursor.items) > count > 0:
            self.cursor.go(len(self.cursor.items) - 1)  # the source that was just added

    def text(self) -> PageText:
        return PageText(
            heading=[strong("Where you can watch films")],
            list_title="Sources",
            list_summary=counted(len(self.cursor.items), "source"),
            hints=("add_source", with_hint("open", "its films"), *_ACTIONS_ON_A_SOURCE[1:], "back"),
            when_empty="Press n to add a folder of films, a media server or a streaming service.",
            no_film_keys="That key works on films. Press Esc to go back to them.",
        )

    def table(self) -> ListTable[SourceContents, SourceContents]:
        columns: list[ListColumn[SourceContents]] = [
            ListColumn("Name", lambda row: [plain(row.source.name)], width=8, share=1, widest=30),
            ListColumn("Kind", lambda row: [dim(row.source.kind.label)], width=10, from_width=60),
            ListColumn("Films", lambda row: [plain(f"{row.film_count:,}")], width=6, right=True),
            ListColumn("To check", lambda row: [dim(f"{len(row.unmatched):,}")], width=8, right=True),
            ListColumn("Read", self._age, width=14),
        ]
        return ListTable(columns)

    def detail(self, item: SourceContents) -> Detail:
        source = item.source
        body: list[Line] = [BLANK, [plain(f"{item}. Last read: {source.age}.")]]
        if step := self._progress.get(source.id):
            body.append([secondary(f"Refreshing: {step}")])
        if source.error:
            body += [BLANK, [TextSpan(source.failure, TextStyle.ERROR)]]
        if source.kind.has_history:
            body += [BLANK, [plain(self._history_line(source))]]
        if source.kind.credit:
            body += [BLANK, [dim(source.kind.credit)]]
        if source.problems:
            body += [BLANK, [strong("Passed over")], *([dim(each)] for each in source.problems[:_MOST_PROBLEMS])]
        summary = [[strong(source.name)], [dim(dotted(source.kind.label, source.adapter.location))]]
        return Detail(subject=source.id, title="Source", summary=summary, body=body)

    def offers(self, action: str) -> bool:
        if (contents := self.cursor.current) is None:
            return action not in _ACTIONS_ON_A_SOURCE
        if action == "server_history":
            return contents.source.kind.has_history
        return action != "sign_in" or contents.source.kind.name != "folder"

    def do_sources(self) -> None:
        """The page is already open."""

    def do_add_source(self) -> Request:
        return flows.choose_kind(self._context)

    def do_open(self) -> Request:
        return Go(InSource(self._context, self._source))

    def do_refresh_source(self) -> Request:
        return RefreshSource(self._source)

    def do_sign_in(self) -> Request:
        return signing_in.sign_in_again(self._context, self._source)

    def do_server_history(self) -> Request:
        return history_menu(self._context, self._source)

    def do_rename_source(self) -> Request:
        return flows.rename(self._context, self._source)

    def do_remove_source(self) -> Request:
        return flows.confirm_removal(self._context, self._source)

    @property
    def _source(self) -> Source:
        assert self.cursor.current is not None
        return self.cursor.current.source

    def _history_line(self, source: Source) -> str:
        if self._context.follows_a_server and self.session.server_history(self._context.home).is_on(source):
            return "What you watch there is added to your diary."
        return "Press H to add what you watch there to your diary."

    def _age(self, row: SourceContents) -> Line:
        if step := self._progress.get(row.source.id):
            return [secondary(step)]
        return [TextSpan(row.source.age, TextStyle.ERROR if row.source.error else TextStyle.DIM)]


class SourceItemsPage(Page[StoredEntry]):
    def __init__(self, context: AppContext, source: Source) -> None:
        super().__init__(context.session, key=lambda entry: entry.key)
        self._context, self._source = context, source
        self._contents, self._contents_version = self.session.source_contents(source), self.version()
        self._view = 0 if self._contents.unmatched else 1
        self._candidate_at: dict[str, int] = {}  # by key: the candidate that ← and → have chosen

    def settings(self) -> Hashable:
        return self._view

    def version(self) -> Hashable:
        return self.session.availability

    def load(self) -> list[StoredEntry]:
        if self._contents_version != self.version():
            self._contents, self._contents_version = self.session.source_contents(self._source), self.version()
        return [entry for outcome in list(_VIEWS.values())[self._view] for entry in self._contents.by_outcome[outcome]]

    def text(self) -> PageText:
        return PageText(
            heading=view_tabs_line(list(_VIEWS), self._view),
            list_title=self._source.name,
            list_summary=f"{len(self.cursor.items):,}",
            hints=("accept", with_hint("sideways", "candidate"), "correct", "not_a_film", "next_view", "back"),
            when_empty="There is nothing here. Tab shows the next view.",
            no_film_keys="That key does not work here. Press / to find a film.",
        )

    def table(self) -> ListTable[StoredEntry, StoredEntry]:
        columns: list[ListColumn[StoredEntry]] = [
            ListColumn("Name", lambda entry: [plain(_short_name(entry))], width=16, share=3),
            ListColumn("Film", self._film_cell, width=14, share=2),
        ]
        return ListTable(columns)

    def detail(self, item: StoredEntry) -> Detail:
        body: list[Line] = [*([dim(path)] for path in item.item.paths), BLANK]
        if film := self._contents.film(item):
            body += film_summary(film)
        elif chosen := self._candidate(item):
            body.append([dim("Is it this film?")])
            body += [
                [key("● " if each == chosen else "○ "), plain(each.label)] for each in self._contents.candidates(item)
            ]
            body += [BLANK, *film_summary(chosen)]
        elif self._contents.outcome(item) == Outcome.UNKNOWN:
            advice = "Press c to search." if self.session.library.is_full else "Ctrl+G gets more films."
            body.append([plain(f"The catalogue has no film called {item.item.film.label}. {advice}")])
        if item.key in self._contents.corrections:
            body += [BLANK, [dim("You corrected this. Press c to change it.")]]
        return Detail(subject=item.key, title="Match", summary=[[strong(item.item.film.label)]], body=body)

    def offers(self, action: str) -> bool:
        entry = self.cursor.current
        if action in ("accept", "sideways"):
            return entry is not None and self._candidate(entry) is not None
        return entry is not None or action not in ("correct", "open", "not_a_film")

    def do_next_view(self) -> None:
        self._view = (self._view + 1) % len(_VIEWS)

    def do_previous_view(self) -> None:
        self._view = (self._view - 1) % len(_VIEWS)

    def do_show_view(self, position: str) -> None:
        self._view = int(position)

    def do_filter(self) -> Request:
        return self.cursor.choose_by_name(_short_name)

    def do_sideways(self, key: str) -> None:
        name = self._entry.key
        self._candidate_at[name] = self._candidate_at.get(name, 0) + (1 if key == "right" else -1)

    def do_accept(self) -> Request:
        return self._correct(self._entry, self._candidate(self._entry))

    def do_not_a_film(self) -> Request:
        is_marked = self._contents.outcome(self._entry) == Outcome.NOT_A_FILM
        return self._correct(self._entry, None if is_marked else NOT_A_FILM)

    def do_open(self) -> Request:
        return self.do_correct()

    def do_correct(self) -> Request:
        entry = self._entry

        def search(typed: str) -> list[Option]:
            films = self.session.search(typed or entry.item.film.title, _MOST_FILMS_FOUND).films
            options = [
                Option(film.label, partial(self._correct, entry, film), ", ".join(film.genres[:2])) for film in films
            ]
            options.append(Option("It is not a film", partial(self._correct, entry, NOT_A_FILM)))
            if entry.key in self._contents.corrections:
                options.append(Option("Remove my correction", partial(self._correct, entry, None)))
            return options

        return Choose(f"Which film is “{_short_name(entry)}”?", (), more=search, placeholder="Search the catalogue")

    @property
    def _entry(self) -> StoredEntry:
        if self.cursor.current is None:
            raise MatineeError("There is nothing here.")
        return self.cursor.current

    def _correct(self, entry: StoredEntry, film: Film | None) -> Request:
        message = self._context.sources.correct(self._source, entry, film)
        self._context.refresh_profiles()
        return ShowMessage(message)

    def _candidate(self, entry: StoredEntry) -> Film | None:
        if self._contents.outcome(entry) != Outcome.DOUBTFUL:
            return None
        candidates = self._contents.candidates(entry)
        return candidates[self._candidate_at.get(entry.key, 0) % len(candidates)]

    def _film_cell(self, entry: StoredEntry) -> Line:
        if film := self._contents.film(entry):
            return [plain(film.label)]
        if candidate := self._candidate(entry):
            return [secondary(f"{candidate.label}?")]
        return [dim(self._contents.outcome(entry).value)]


def _short_name(entry: StoredEntry) -> str:
    """The file's name, or for a disc its folder's."""
    if not entry.item.paths:
        return entry.item.label
    names = PurePath(entry.item.label).parts
    return next((name for name in reversed(names) if not name.lower().endswith(("video_ts", ".ifo", "bdmv"))), "")
