"""The progress of the background jobs."""

from engine.progress import ProgressUpdate, duration
lazy from engine.build.events import ContactNeeded, Event, FactsArrived, Finished, SourceFailed, SourcePaused
lazy from engine.build.jobs.runner import Get, Job, UseFacts


class JobState:
    def __init__(self, job: Job | None = None) -> None:
        self.job = job
        self.progress, self.done = "Starting" if job else "", 0.0
        self.seconds_left: float | None = None
        self.failures: list[str] = []
        self.needs_contact = self.is_paused = False

    def update(self, event: Event) -> None:
        match event:
            case ProgressUpdate():
                self.progress, self.done, self.seconds_left = str(event), event.done, event.seconds_left
            case SourcePaused() | FactsArrived():
                self.is_paused = isinstance(event, SourcePaused)
            case ContactNeeded():
                self.needs_contact = True
            case SourceFailed():
                self.failures.append(event.message)
            case Finished():
                self.job, self.progress = None, ""


class Jobs:
    """Two jobs can run at once: one that downloads or compiles a library, and one that fetches facts."""

    def __init__(self) -> None:
        self.library, self.facts = JobState(), JobState()
        self.sources: dict[int, str] = {}  # the progress of each source that is being refreshed, by its id

    @property
    def is_downloading(self) -> bool:
        if self.library.job is None:
            return False
        return isinstance(self.library.job, Get)

    @property
    def is_adding_facts_file(self) -> bool:
        if self.facts.job is None:
            return False
        return isinstance(self.facts.job, UseFacts)

    @property
    def status(self) -> str:
        if self.library.job is None:
            return ""
        return f"{'Getting films' if self.is_downloading else 'Getting ready'}: {self.library.progress}"

    @property
    def badge(self) -> str:
        """Fetching facts can take hours, so its progress goes in a corner of the footer, not on the status line."""
        facts = self.facts
        if facts.needs_contact:
            return "facts: Ctrl+G"
        if facts.job and facts.is_paused:
            return "facts paused"
        if not (facts.job and facts.done):
            return ""
        return f"facts {facts.done:.0%}" + (f", {duration(facts.seconds_left)}" if facts.seconds_left else "")
