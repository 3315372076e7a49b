"""Downloads a poster as a thumbnail. Wikimedia throttles requests for originals, so none is ever made."""

import re
from collections.abc import Iterator

from PIL.Image import Image

from engine.build.wikimedia.client import BadReplyError, BlockedError, Client, UnusableError
from engine.build.wikimedia.posters import read_image
from engine.build.wikimedia.rate_limit import PausedError
from engine.build.wikimedia.services import IMAGES
from engine.build.wikimedia.wikipedia import THUMBNAIL_SIZES, ask_wikipedia
from engine.errors import MatineeError

# An original is at …/f/fe/Name.jpg, and its thumbnails at …/thumb/f/fe/Name.jpg/250px-Name.jpg.
_ORIGINAL = re.compile(r"/[0-9a-f]/[0-9a-f]{2}/[^/?]+(\?|$)|thumbnail_unscaled")


def download_poster(client: Client, address: str, article: str) -> Image | None:
    """The poster at `address`, or else another size of it. None if there is no usable thumbnail."""
    refusal: MatineeError | None = None
    for thumbnail in _thumbnails(client, address, article):
        try:
            if image := read_image(client.ask(IMAGES, address=thumbnail, accept="image/*")):
                return image
        except UnusableError:
            continue
        except (PausedError, BlockedError, BadReplyError) as error:
            refusal = error
    if refusal:
        raise refusal
    return None


def _thumbnails(client: Client, address: str, article: str) -> Iterator[str]:
    """Wikipedia is asked for another size only when it is needed. Wikimedia advises against making addresses up."""
    if not _ORIGINAL.search(address):
        yield address
    tried = {"", address}
    for size in THUMBNAIL_SIZES:
        if article and f"/{size}px-" not in address and (lead := ask_wikipedia(client, [article], size).get(article)):
            if lead.poster not in tried and not _ORIGINAL.search(lead.poster):
                yield lead.poster
            tried.add(lead.poster)
