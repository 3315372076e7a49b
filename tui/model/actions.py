"""Every action, declared once. Keys, the footer, help, the palette and the key reference all come from this table.

An action is available wherever the page, or else `Controls`, has a method `do_<name>`.
"""

from typing import NamedTuple


class Action(NamedTuple):
    name: str
    keys: tuple[str, ...]  # a character, or Textual's name for the key
    hint: str  # a word or two, for the footer
    help: str
    # Whether the method is passed the key, for actions in which each key means something different.
    by_key: bool = False

    @property
    def shown_keys(self) -> str:
        if self.by_key and len(self.keys) > 2:
            return f"{self.keys[0]}-{self.keys[-1]}".upper()
        return " ".join(_SHOWN.get(key) or (key.title() if len(key) > 1 else key) for key in self.keys)


_SHOWN = {"escape": "Esc", "down": "↓", "up": "↑", "left": "←", "right": "→", "pagedown": "PgDn", "pageup": "PgUp"}
_SHOWN |= {"shift+down": "Shift+↓", "shift+up": "Shift+↑"}

SCREENS = ("For you", "Rate", "Clusters", "Diary", "Watchlist", "Stats", "Movie night")
SCREEN_KEYS = {f"f{number}": name for number, name in enumerate(SCREENS, 1)}

GROUPS = {
    "The film under the cursor": (
        Action("rate", tuple("12345"), "rate", "Rate it", by_key=True),
        Action("half_up", ("+", "="), "half up", "Add half a star"),
        Action("half_down", ("-",), "half down", "Take off half a star"),
        Action("clear", ("0",), "clear", "Clear the rating"),
        Action("log", ("l",), "log", "Log a viewing"),
        Action("play", ("p",), "play", "Play it, and log it at the end"),
        Action("seen", ("v",), "seen", "Mark as seen, with no date"),
        Action("want", ("w",), "watchlist", "Put on or take off watchlist"),
        Action("hide", ("x",), "not for me", "Not for me: hide or unhide it"),
        Action("like", ("h",), "like", "Like it"),
        Action("add_to_list", ("a",), "add to list", "Add it to a list"),
        Action("edit", ("e",), "edit", "Edit the entry"),
        Action("delete", ("d",), "delete", "Delete the entry"),
        Action("similar", ("s",), "similar", "Similar films"),
        Action("director", ("r",), "director", "Its director's films"),
        Action("cast", ("C",), "cast", "Films by one of its cast or crew"),
        Action("where", ("V",), "where", "Where to watch it"),
        Action("correct", ("c",), "correct", "Correct which film it is"),
        Action("imdb", ("b",), "IMDb", "Open its IMDb page"),
        Action("letterboxd", ("B",), "Letterboxd", "Open its Letterboxd page"),
    ),
    "This screen": (
        Action("open", ("enter",), "open", "Open it, or continue"),
        Action("skip", ("space",), "not seen", "Not seen: skip to the next"),
        Action("pick", ("space",), "pick", "Pick this cluster"),
        Action("filter", ("f",), "filter", "Filter, or describe a film"),
        Action("watchlist_filter", ("W",), "watchlist", "Watchlist films: none or only"),
        Action("order", ("o",), "order", "Change the order"),
        Action("reverse", ("O",), "reverse", "Reverse the order"),
        Action("jump", ("z",), "jump", "Jump to a month or a year"),
        Action("select", ("space",), "select", "Select or deselect this row"),
        Action("select_all", ("A",), "select all", "Select all that match"),
        Action("tag", ("@",), "tag", "Tag it, or the selected rows"),
        Action("change_rows", ("X",), "change", "Change the selected rows"),
        Action("tags", ("ctrl+t",), "tags", "List, rename or merge tags"),
        Action("method", ("m",), "method", "Change the method"),
        Action("dial_down", ("<",), "less", "Less obscure, or less detail"),
        Action("dial_up", (">",), "more", "More obscure, or more detail"),
        Action("next_view", ("tab",), "view", "Next view, list or chart"),
        Action("previous_view", ("shift+tab",), "view", "Previous view, list or chart"),
        Action("for_cluster", ("y",), "picks", "Picks from this cluster"),
        Action("accept", ("y",), "yes", "Accept the match"),
        Action("accept_all", ("Y",), "all clear ones", "Accept all clear matches"),
        Action("reject", ("n",), "none of these", "Keep as your own film (Review)"),
        Action("tonight", ("t",), "tonight", "Pick one for tonight"),
        Action("new_list", ("n",), "new list", "Make a list"),
        Action("rename_list", ("R",), "rename", "Rename the list"),
        Action("delete_list", ("D",), "delete list", "Delete the list"),
        Action("move_down", ("J",), "move down", "Move it down the list"),
        Action("move_up", ("K",), "move up", "Move it up the list"),
        Action("move_to", ("M",), "move to", "Move it to a position"),
        Action("list_note", ("N",), "note", "Write its note on the list"),
        Action("rank_list", ("#",), "numbers", "Turn list numbering on or off"),
        Action("describe_list", ("e",), "describe", "Describe the list (Lists)"),
        Action("add_source", ("n",), "add", "Add a source (Sources)"),
        Action("refresh_source", ("ctrl+r",), "refresh", "Refresh the source"),
        Action("rename_source", ("R",), "rename", "Rename the source"),
        Action("remove_source", ("D",), "remove", "Remove the source"),
        Action("sign_in", ("S",), "sign in", "Sign in to the source again"),
        Action("server_history", ("H",), "history", "Add what you watch on the server"),
        Action("not_a_film", ("x",), "not a film", "Mark the file as not a film"),
        Action("log_for_all", ("L",), "log for all", "Log it for everybody"),
        Action("play_for_all", (">",), "play", "Play it for everybody"),
        Action("people", ("p",), "people", "Choose who is coming"),
        Action("guest", ("n",), "guest", "Add a guest (Movie night)"),
        Action("sheet", ("S",), "sheet", "Open a survey sheet"),
        Action("unfold", ("space",), "more", "Expand or collapse this chart"),
        Action("year_review", ("y",), "year in review", "Write a year in review"),
        Action("sideways", ("left", "right"), "person", "Choose a person, match or bar", by_key=True),
    ),
    "Moving": (
        Action("down", ("j", "down"), "down", "Down"),
        Action("up", ("k", "up"), "up", "Up"),
        Action("page_down", ("pagedown", "ctrl+d"), "page down", "A page down"),
        Action("page_up", ("pageup", "ctrl+u"), "page up", "A page up"),
        Action("top", ("g", "home"), "top", "To the top"),
        Action("bottom", ("G", "end"), "bottom", "To the bottom"),
        Action("pane_down", (".", "shift+down"), "pane down", "Scroll the pane down"),
        Action("pane_up", (",", "shift+up"), "pane up", "Scroll the pane up"),
        Action("screen", tuple(SCREEN_KEYS), "screen", "Go straight to a screen", by_key=True),
        Action("next_screen", ("]",), "screen", "Next screen"),
        Action("previous_screen", ("[",), "screen", "Previous screen"),
        Action("back", ("escape",), "back", "Go back, or clear the filter"),
    ),
    "Everywhere": (
        Action("find", ("/",), "find", "Find a film or a person"),
        Action("lists", ("ctrl+l",), "all lists", "Your lists"),
        Action("sources", ("ctrl+o",), "sources", "Sources: where you can watch"),
        Action("undo", ("u",), "undo", "Undo"),
        Action("redo", ("U",), "redo", "Redo"),
        Action("import", ("i",), "import", "Import a history"),
        Action("export", ("E",), "export", "Export the diary"),
        Action("get_data", ("ctrl+g",), "get films", "Set up today's films, facts and posters"),
        Action("sync", ("ctrl+y",), "sync", "Sync with your other machines"),
        Action("follow", ("F",), "follow", "Follow your Letterboxd diary"),
        Action("profiles", ("P",), "profile", "Switch or add a profile"),
        Action("theme", ("T",), "theme", "Choose a theme, light or dark"),
        Action("help", ("?",), "keys", "Show these keys"),
        Action("palette", ("ctrl+p",), "palette", "Command palette"),
        Action("quit", ("q", "ctrl+c", "ctrl+q"), "quit", "Quit"),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
FILM_ACTIONS = {action.name for action in GROUPS["The film under the cursor"]}


def with_hint(name: str, hint: str) -> Action:
    """An action with a different hint, for one page's footer."""
    return ACTIONS[name]._replace(hint=hint)


def key_reference() -> str:
    """The text of docs/reference/keys.md."""
    lines = [
        "# Keys",
        "",
        "A key means the same on every screen that uses it. Press `?` for the keys of the screen you are on.",
    ]
    for title, group in GROUPS.items():
        lines += ["", f"## {title}", "", "| Key | Action |", "|---|---|"]
        lines += [
            f"| {' '.join(f'`{key}`' for key in action.shown_keys.split())} | {action.help} |" for action in group
        ]
    return "\n".join([*lines, "", "`make docs` writes this page from `tui/model/actions.py`.", ""])
