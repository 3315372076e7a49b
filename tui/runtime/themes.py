"""Matinee's own themes. The user's ratings and marks are gold, and predictions are blue."""

from typing import Any

from textual.app import App
from textual.theme import Theme

DARK = Theme(
    name="matinee",
    primary="#5fa8d3",
    secondary="#b0546a",
    accent="#f2b544",
    error="#f26d6d",
    success="#7cc88d",
    warning="#f2b544",
    foreground="#e9e4dc",
    background="#15131a",
    surface="#211e29",
    panel="#292534",
    variables={"text-accent": "#f2b544", "text-primary": "#82c0e6"},
)
LIGHT = Theme(
    name="matinee-light",
    primary="#22668f",
    secondary="#9c2f4a",
    accent="#a85a00",
    error="#b3261e",
    success="#2b7a41",
    warning="#a85a00",
    foreground="#26222b",
    background="#fbf8f2",
    surface="#f1ebdf",
    panel="#e7dfd0",
    dark=False,
    variables={"text-accent": "#9a5200", "text-primary": "#1b5c84"},
)


def install(app: App[Any], chosen: object) -> None:
    """Add Matinee's themes to Textual's, and start with the one that the user chose."""
    app.register_theme(DARK)
    app.register_theme(LIGHT)
    app.theme = chosen if isinstance(chosen, str) and chosen in app.available_themes else DARK.name
    app.stylesheet.set_variables(app.get_css_variables())


def descriptions(app: App[Any]) -> dict[str, str]:
    """A few words about each theme: Matinee's first, then those that use the terminal's own colours."""
    ordered = sorted(app.available_themes.values(), key=lambda theme: (theme not in (DARK, LIGHT), not theme.ansi))
    words = {}
    for theme in ordered:
        shade = "dark" if theme.dark else "light"
        words[theme.name] = f"{shade}, the terminal's own colours" if theme.ansi else shade
    return words
