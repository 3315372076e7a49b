"""The pane that describes whatever is under the cursor."""

from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget
from textual.worker import Worker

from engine.text import one_line
from tui.model.view import NO_DETAIL, Detail
from tui.widgets.canvas_view import CanvasView
from tui.widgets.poster import Poster, size_for
from tui.widgets.text_view import NO_CORNER, TextView


class DetailPane(Widget):
    class Loaded(Message):
        """A detail's `later` has finished. It carries no result, which could be stale: the page is drawn again."""

    def __init__(self, id: str, text: TextView | None = None) -> None:
        super().__init__(id=id)
        self._text, self._poster = text or TextView(), Poster()
        self._detail = NO_DETAIL
        self._loading: Worker[None] | None = None

    def compose(self) -> ComposeResult:
        yield self._text
        yield self._poster

    def on_mount(self) -> None:
        self.watch(self._text, "scroll_y", self._keep_poster_with_text, init=False)

    def on_resize(self) -> None:
        self.show(self._detail)

    def show(self, detail: Detail) -> None:
        before, self._detail = self._detail, detail
        if detail.subject != before.subject:
            self._text.jump_to(0)
            self._stop_loading()
            if self.is_attached and self.screen.selections:
                self.screen.clear_selection()
        if detail.title != before.title:
            self.border_title = Content(one_line(detail.title))
        size = size_for(detail.poster, self._text.inner.width) if detail.poster else NO_CORNER
        self._poster.show(detail.poster, size)
        self._keep_poster_with_text()
        if isinstance(self._text, CanvasView):
            self._text.show_canvas(detail.canvas)
        self._text.show(detail.body, detail.summary, size + Size(1, 0) if detail.poster else NO_CORNER)
        if detail.later and not self._loading:
            self._loading = self.run_worker(self._load)

    def scroll_by(self, lines: int) -> None:
        self._text.jump_to(self._text.top + lines)

    def _keep_poster_with_text(self) -> None:
        if self._poster.display:
            self._poster.styles.offset = (0, -self._text.top)

    def _stop_loading(self) -> None:
        if self._loading:
            self._loading.cancel()
            self._loading = None

    async def _load(self) -> None:
        if self._detail.later:
            await self._detail.later()
        self._loading = None
        self.post_message(self.Loaded())
