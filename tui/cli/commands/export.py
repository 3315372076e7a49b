"""`matinee export`: writing the diary to a file."""

from pathlib import Path

import click

from engine.importing.services.own_formats import FORMATS
from engine.text import counted
from tui.cli.options import json_option, with_session
from tui.cli.output import say, say_json
lazy from engine.dates import typed_date
lazy from engine.exporting.letterboxd_files import UPLOAD_WARNING
lazy from engine.session.session import Session


@click.command()
@click.option(
    "--format",
    "kind",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="The format. The default is json, or csv if --output ends in .csv.",
)
@click.option(
    "--output", type=click.Path(path_type=Path), help="The file, folder or zip to write to. By default it is printed."
)
@click.option("--since", metavar="DATE", help="For Letterboxd: only what was added in Matinee from that day on.")
@click.option("--force", is_flag=True, help="Replace a file even if it is not an unchanged export of this profile.")
@with_session()
@json_option
def export(
    session: Session, kind: str | None, output: Path | None, since: str | None, force: bool, as_json: bool
) -> None:
    """Export the whole diary."""
    if since is not None and not (since := typed_date(since)):
        raise click.UsageError("--since needs a date, such as 2026-03-01.")
    ending = output.suffix.lower() if output else ""
    if ending in (".xlsx", ".xls", ".ods"):
        raise click.UsageError(
            "Matinee cannot write workbooks. Any spreadsheet program can open a CSV file: use --output NAME.csv"
        )
    kind = kind or ("csv" if ending == ".csv" else "json")
    if output and str(output) != "-":
        saved = session.save_export(kind, output, overwrite=force, since=since)
        if kind == "letterboxd":
            say(UPLOAD_WARNING, err=True)
        if as_json:
            paths = {"written": saved.written, "removed": saved.removed, "left": saved.left}
            return say_json({name: list(map(str, each)) for name, each in paths.items()})
        return say(
            *(f"Wrote {path}" for path in saved.written),
            *(f"Removed {path}, which was part of the previous export" for path in saved.removed),
            *(f"Left {path}, which is not part of this export" for path in saved.left),
        )
    files = session.export(kind, since)
    first, *rest = files
    click.echo(files[first].encode(), nl=False)
    if kind == "letterboxd":
        say(UPLOAD_WARNING, err=True)
    if rest:
        say(
            f"This is only {first}. Give --output to get the other {counted(len(rest), 'file')} too: {', '.join(rest)}",
            err=True,
        )
    return None
