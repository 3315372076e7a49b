"""Joining a folder: finding the profile's diary there, previewing the merge, and then carrying it out."""

from pathlib import Path

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.linking.links import Links
from engine.profiles.manage.profile_manager import DEFAULT
from engine.profiles.replica.entries import Entries
from engine.profiles.store import stable_ids
from engine.profiles.store.names import name_from_path
from engine.profiles.store.profile import Profile
from engine.profiles.store.schema import VIEWING
from engine.sync import folders, summary
from engine.sync.diaries import FolderDiary, diaries_in
from engine.sync.exchange import Exchange, ExchangeResult, new_id
from engine.sync.join_plan import DiaryChoice, JoinPlan, diary_named
from engine.sync.membership import NO_DIARY_ID, Membership, former_membership, membership
from engine.sync.previews import preview_join


class Joiner:
    def __init__(self, home: Home, profile: Profile, links: Links) -> None:
        self._home, self._profile, self._links = home, profile, links
        self._exchange = Exchange(home, profile, links)
        self._member, self._former = membership(home, profile.name), former_membership(home, profile.name)

    def plan(self, folder: Path, *, name: str | None, separate: bool, can_choose: bool) -> JoinPlan | DiaryChoice:
        """`name` picks a diary, and `separate` starts a new one. With neither, this looks for the profile's own.

        If the person cannot choose, as in a script, the plan is for the likeliest diary and needs confirmation.
        """
        folders.check_folder(self._home, folder)
        if separate and not self._member:
            return JoinPlan(folder, None)
        with self._profile.reading():
            entries = Entries(self._profile.db)
        diaries = diaries_in(folder, entries)
        if name:
            return self._plan_for(folder, diary_named(diaries, name))
        own = next((each for each in diaries if _is_in(self._member, each)), None)
        # Diaries that were started in the same subfolder before the machines met.
        others = [each for each in diaries if own and each is not own and each.subfolder == own.subfolder]
        if not others and (own or self._is_synced_through(folder)):
            return JoinPlan(folder, own, is_own=True)
        if separate:
            return JoinPlan(folder, None)
        if others:
            return DiaryChoice(folder, others) if len(others) > 1 else self._plan_for(folder, others[0])
        return self._plan_by_name(folder, diaries, can_choose=can_choose)

    def join(self, plan: JoinPlan) -> ExchangeResult:
        earlier, diary = self._member, plan.diary
        if plan.is_own and (diary is None or self._is_synced_through(plan.folder)):
            return self._exchange.run()
        subfolder = diary.subfolder if diary else folders.new_diary_folder(self._home, self._profile.name, plan.folder)
        # A machine that comes back takes over its old files, so that they do not keep old notes for ever.
        known = earlier or (self._former if diary and _is_in(self._former, diary) else None)
        machine, home = (known.machine, known.home) if known else (new_id(), self._home.folder.stat().st_ino)
        from_scratch = self._starts_from_scratch(diary)
        ids = set(diary.ids) if diary else {new_id()}
        if earlier and diary and not from_scratch:
            ids.update(earlier.diary_ids)
        member = Membership(str(subfolder), machine, home, restored=None, diary_ids=tuple(sorted(ids)))
        theirs = diary.documents if diary else {}
        done = self._exchange.join(member, theirs, from_scratch=from_scratch, is_merge=not plan.is_own)
        if earlier and earlier.subfolder != member.subfolder:
            if self._is_synced_through(plan.folder):
                folders.remove_own_files(earlier)
            else:
                done.notices.append(f"It no longer syncs through {earlier.folder}.")
        if diary is None and len(folders.diary_folders(plan.folder)) > 1:
            done.notices.append(
                f"This diary is kept apart from the others in the folder. To join it from your other machines, use "
                f"`--diary '{name_from_path(subfolder)}'`."
            )
        with self._profile.reading():
            viewing_ids = stable_ids.rows_by_id(self._profile.db, VIEWING) if plan.possible_doubles else {}
        done.notices.extend(plan.advice_on_doubles({VIEWING + uid: row for uid, row in viewing_ids.items()}))
        return done

    def _plan_by_name(self, folder: Path, diaries: list[FolderDiary], *, can_choose: bool) -> JoinPlan | DiaryChoice:
        """For a profile whose own diary is not in the folder: prefer one that it left, then one of the same name."""
        name = self._profile.name.casefold()
        left = [each for each in diaries if _is_in(self._former, each)]
        same_name = [each for each in diaries if name in map(str.casefold, each.profiles)]
        if len(left) == 1:
            return self._plan_for(folder, left[0])
        # Anybody's profile may be called "default", so that name does not pick one diary out of several.
        if len(same_name) == 1 and (len(diaries) == 1 or name != DEFAULT):
            return self._plan_for(folder, same_name[0])
        likely = same_name or [each for each in diaries if name_from_path(each.subfolder).casefold() == name]
        if self._member and not likely:
            raise MatineeError(
                f"“{self._profile.name}” syncs through {self._member.folder}, and {folder} does not have its diary. "
                "To start a new diary there, stop syncing first: `matinee sync --leave`."
            )
        if len(likely) == 1 and (not can_choose or not likely[0].ids):
            return self._plan_for(folder, likely[0])._replace(must_ask=True)
        if not diaries or (not likely and not can_choose and self._size()):
            return JoinPlan(folder, None)
        return DiaryChoice(folder, diaries)

    def _plan_for(self, folder: Path, diary: FolderDiary) -> JoinPlan:
        if _is_in(self._member, diary):
            return JoinPlan(folder, diary, is_own=True)
        if not diary.ids:
            raise MatineeError(
                f"The files in {diary.subfolder} are not here yet, or cannot be read. "
                "Try again once they have arrived, or start a diary of your own with `--separate`."
            )
        size = self._size()
        plan = JoinPlan(folder, diary, must_ask=bool(size and diary.missing_files), size_here=size)
        both_have_entries = size and diary.size
        # A side may look empty because it erased what the other still has.
        if not (both_have_entries or _is_in(self._former, diary)):
            return plan
        effects = preview_join(
            self._profile, self._links, diary.documents, from_scratch=self._starts_from_scratch(diary)
        )
        if effects.drops_erased_text:
            plan = plan._replace(must_ask=True, drops_erased_text=True)
        if not both_have_entries:
            return plan
        differ = summary.describe(effects.here) or summary.describe(effects.there)
        return plan._replace(
            must_ask=plan.must_ask or bool(differ), here=tuple(effects.here), there=tuple(effects.there)
        )

    def _size(self) -> str:
        with self._profile.reading():
            return summary.size_of_profile(self._profile.db)

    def _starts_from_scratch(self, diary: FolderDiary | None) -> bool:
        """Whether to forget earlier syncing. It is kept for the same diary or subfolder, and for a new diary."""
        member = self._member
        if member is None or diary is None:
            return member is None
        return not _is_in(member, diary) and diary.subfolder.resolve() != Path(member.subfolder).resolve()

    def _is_synced_through(self, folder: Path) -> bool:
        return self._member is not None and self._member.folder.resolve() == folder.resolve()


def _is_in(member: Membership | None, diary: FolderDiary) -> bool:
    if member is None:
        return False
    return member.machine in diary.machines or bool(diary.ids.intersection(member.diary_ids) - {NO_DIARY_ID})
