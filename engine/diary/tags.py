"""Tags, which belong to viewings. Two that differ only in case are one tag."""

import json
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.diary.bulk_plan import BulkPlan, PlanWording, Selection
from engine.errors import MatineeError
from engine.profiles.store import writes
from engine.state.session_state import SessionState
from engine.text import counted, storable, typed_tags


class Tag(NamedTuple):
    name: str  # in its commonest spelling
    viewings: int


class Tags:
    def __init__(self, state: SessionState) -> None:
        self._state = state

    def all(self, selection: Selection | None = None) -> list[Tag]:
        """The most used come first. With a selection, only the tags of its viewings are counted."""
        tags = self._state.index.cached("tags", self._count_tags)
        if selection is None:
            return tags
        (stored,) = self._state.profile.records.viewing_columns(selection.films.tolist(), "tags")
        used = {name.casefold() for each in set(stored) for name in json.loads(each)}
        found = (
            Tag(tag.name, len(self._viewings_with([tag.name], selection)))
            for tag in tags
            if tag.name.casefold() in used
        )
        return [tag for tag in found if tag.viewings]

    def starting(self, typed: str, but: Collection[str] = ()) -> list[str]:
        """The tags that start with what is typed, the most used first."""
        start, others = typed.casefold(), {name.casefold() for name in but}
        names = (tag.name for tag in self.all())
        return [name for name in names if name.casefold().startswith(start) and name.casefold() not in others]

    def find(self, name: str) -> Tag | None:
        wanted = name.strip().casefold()
        return next((tag for tag in self.all() if tag.name.casefold() == wanted), None)

    def add(self, typed: str, selection: Selection) -> BulkPlan:
        """Add tags, separated by commas. A tag that is already in use keeps its spelling."""
        names = tuple(known.name if (known := self.find(name)) else name for name in _parse_tags(typed))
        have_all = selection.viewings
        for name in names:
            have_all = np.intersect1d(have_all, self._viewings_with([name]))
        untagged = np.setdiff1d(selection.viewings, have_all)
        viewed = self._state.records.ids[self._state.diary.positions]
        explanation = [f"{counted(len(have_all), 'viewing')} already had it."] if len(have_all) else []
        if unviewed := np.count_nonzero(~np.isin(selection.films, viewed)):
            explanation.append(f"Skipped {counted(int(unviewed), 'film')} with no viewing to tag.")
        wording = PlanWording("Tag", "Tagged", "{} " + " ".join(f"#{name}" for name in names))
        return self._plan(
            wording, untagged, lambda tags: _without_repeats((*tags, *names)), " ".join(explanation), selection
        )

    def remove(self, name: str, selection: Selection | None = None) -> BulkPlan:
        """Without a selection, it is removed from every viewing."""
        removed = self._existing(name).name

        def without(tags: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(tag for tag in tags if tag.casefold() != removed.casefold())

        having = self._viewings_with([removed], selection)
        wording = PlanWording("Untag", "Untagged", f"{{}} that had #{removed}")
        return self._plan(wording, having, without, "" if len(having) else f"None of those has #{removed}.", selection)

    def rename(self, name: str, typed: str) -> BulkPlan:
        """Renaming a tag to the name of another merges the two."""
        old, (new, *others) = self._existing(name).name, _parse_tags(typed)
        if others:
            raise MatineeError("A tag cannot have a comma in it.")
        target = self.find(new)
        if target and target.name != old:
            new = target.name
            wording = PlanWording("Merge", "Merged", f"the tag of {{}} from #{old} into #{new}")
            explanation = f"#{new} is on {counted(target.viewings, 'viewing')} already."
        else:
            wording, explanation = PlanWording("Rename", "Renamed", f"the tag of {{}} from #{old} to #{new}"), ""

        def renamed(tags: tuple[str, ...]) -> tuple[str, ...]:
            return _without_repeats(tuple(new if tag.casefold() == old.casefold() else tag for tag in tags))

        spellings = self._spellings([old]) - {new}
        return self._plan(
            wording, self._state.diary.ids[self._state.index.viewings_tagged(spellings)], renamed, explanation
        )

    def _plan(
        self,
        wording: PlanWording,
        viewings: Array,
        change: writes.Retag,
        explanation: str,
        selection: Selection | None = None,
    ) -> BulkPlan:
        write = partial(writes.retag, viewings=viewings.tolist(), change=change)
        interpretation = selection.interpretation if selection else ""
        return BulkPlan(
            self._state,
            wording,
            write,
            ids=viewings,
            noun="viewing",
            interpretation=interpretation,
            explanation=explanation,
        )

    def _existing(self, name: str) -> Tag:
        # Tags are shown after a #, so that is how some people will type them.
        if tag := self.find(name) or self.find(name.strip().removeprefix("#")):
            return tag
        raise MatineeError(f"No viewing has the tag “{name}”. `matinee tag list` shows the tags.")

    def _spellings(self, names: Collection[str]) -> set[str]:
        wanted = {name.casefold() for name in names}
        return {name for name in self._state.index.tag_counts() if name.casefold() in wanted}

    def _viewings_with(self, names: Collection[str], selection: Selection | None = None) -> Array:
        ids = self._state.diary.ids[self._state.index.viewings_tagged(self._spellings(names))]
        return np.asarray(ids if selection is None else ids[np.isin(ids, selection.viewings)])

    def _count_tags(self) -> list[Tag]:
        tags: dict[str, Tag] = {}
        for name, count in sorted(self._state.index.tag_counts().items(), key=lambda each: (-each[1], each[0])):
            first = tags.get(name.casefold(), Tag(name, 0))
            tags[name.casefold()] = Tag(first.name, first.viewings + count)
        return sorted(tags.values(), key=lambda tag: (-tag.viewings, tag.name.casefold()))


def _parse_tags(typed: str) -> tuple[str, ...]:
    if names := typed_tags(typed):
        return tuple(storable(name, "tag") for name in names)
    raise MatineeError("A tag needs a name.")


def _without_repeats(tags: tuple[str, ...]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for tag in tags:
        first.setdefault(tag.casefold(), tag)
    return tuple(first.values())
