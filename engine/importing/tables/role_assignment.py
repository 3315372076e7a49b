"""The roles that a table's columns have been given so far."""

from engine.errors import AmbiguousFileError
from engine.importing.mapping import ROLES, Role
from engine.importing.tables.column_types import ColumnSample
from engine.importing.tables.headers import header_rank, is_known_header
from engine.importing.tables.table import Table

# How many of a table's first rows are looked up in the catalogue.
ROWS_LOOKED_UP = 40


class TableColumn(ColumnSample):
    def __init__(self, table: Table, index: int) -> None:
        super().__init__(table.column(index))
        self.index, self.key, self.label = index, table.keys[index], table.labels[index]

    def is_named_for(self, role: Role) -> bool:
        return header_rank(role, self.key) is not None


class RoleAssignment:
    def __init__(self, table: Table, chosen: dict[int, Role], fixed: set[Role]) -> None:
        """`chosen` has the roles that the user gave, by column. No other column may get a role that is in `fixed`."""
        self.table, self.fixed = table, fixed
        self.columns = [TableColumn(table, index) for index in range(len(table.keys))]
        self.roles = {self.columns[index]: role for index, role in chosen.items()}

    def column(self, role: Role) -> TableColumn | None:
        return next((column for column, other in self.roles.items() if other is role), None)

    def inferred_column(self, role: Role) -> TableColumn | None:
        """The column that has the role, unless the user chose it."""
        return None if role in self.fixed else self.column(role)

    def has_any(self, *roles: Role) -> bool:
        return any(role in roles for role in self.roles.values())

    def needs(self, role: Role) -> bool:
        return role not in self.fixed and not self.has_any(role)

    def unassigned(self) -> list[TableColumn]:
        return [column for column in self.columns if column not in self.roles]

    def unnamed(self) -> list[TableColumn]:
        """The unassigned columns whose header suggests no role. Only these get a role from their values alone."""
        return [column for column in self.unassigned() if not is_known_header(column.key)]

    def assign(self, role: Role, candidates: list[TableColumn]) -> None:
        """Give the role to the only candidate, or ask if there are several."""
        if self.needs(role) and candidates:
            if len(candidates) > 1:
                raise self.question(role, candidates)
            self.roles[candidates[0]] = role

    def question(self, role: Role, candidates: list[TableColumn], caveat: str = "") -> AmbiguousFileError:
        names = " or ".join(f"“{column.label}”" for column in candidates)
        choices = role_choices(role, candidates)
        if role is not Role.TITLE:
            choices[f"{role}="] = "No, it is something else" if len(candidates) == 1 else "None of these"
        cause = f"In {self.table.path}, {names} could be {ROLES[role]}. {caveat}".strip()
        return AmbiguousFileError(cause, "column", choices)

    def count_films(self, column: TableColumn) -> int:
        """How many of the first rows have the title of a film in this column."""
        table = self.table
        year_key = next((each.key for each in self.columns if each.years), "")
        rows = [cells for _, cells in table.rows[:ROWS_LOOKED_UP] if table.cell(cells, column.key)]
        return sum(table.context.is_film(table.cell(cells, column.key), table.cell(cells, year_key)) for cells in rows)

    def holds_films(self, column: TableColumn) -> bool:
        count = self.count_films(column)
        # A small library is missing many films, but no other kind of column would match this many.
        return 2 * count > min(len(self.table.rows), ROWS_LOOKED_UP) or count > ROWS_LOOKED_UP // 5


def role_choices(role: Role, candidates: list[TableColumn]) -> dict[str, str]:
    """A value for --column for each candidate, described by the column's first cells."""
    return {f"{role}={each.label}": f"{each.label}: {', '.join(each.values[:4])[:60]}" for each in candidates}
