"""The HTTP client that all requests use, and clear messages for when a site cannot be reached."""

import socket
import ssl
import time
from collections.abc import Iterator

import httpx

from engine.errors import MatineeError

BAD_ADDRESS = (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects, ValueError)
UNREACHABLE = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
CHECK_NETWORK = "Check the network and proxy settings and run it again"
_CERTIFICATE_EXPIRED, _CERTIFICATE_NOT_YET_VALID = 10, 9  # OpenSSL's codes


class ReplyTooLargeError(Exception):
    pass


def open_client(seconds: float, *, follow_redirects: bool, use_proxy: bool = True) -> httpx.Client:
    """Create a client. Proxies and trusted certificates come from the environment."""
    try:
        return httpx.Client(
            timeout=seconds,
            follow_redirects=follow_redirects,
            headers={"Accept-Encoding": "identity"},
            # Given a transport, httpx ignores the environment's proxies.
            transport=None if use_proxy else httpx.HTTPTransport(),
        )
    except OSError as error:
        raise MatineeError(f"The trusted certificates cannot be read ({error}). Check SSL_CERT_FILE.") from error
    except (httpx.InvalidURL, ValueError) as error:
        raise MatineeError(f"The proxy settings cannot be used ({error}).") from error


def read_body(reply: httpx.Response, largest: int, seconds: float) -> bytes:
    """The body of a streamed reply, if it has at most `largest` bytes and arrives in time."""
    deadline, body = time.monotonic() + seconds, bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > largest:
            raise ReplyTooLargeError
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("too slow")
    return bytes(body)


def site_of(url: httpx.URL) -> str:
    """The scheme, host and port."""
    return f"{url.scheme}://{url.netloc.decode('ascii', 'replace')}"


def how_it_failed(error: httpx.HTTPError) -> str:
    return "stalled" if isinstance(error, httpx.TimeoutException) else "was interrupted"


def why_unreachable(error: httpx.TransportError, address: str, or_else: str = "", advice: str = CHECK_NETWORK) -> str:
    """Explain a connection error. `or_else` is added to the advice, to suggest another way to get the data."""
    detail = f"the proxy refused: {error}" if isinstance(error, httpx.ProxyError) else str(error)
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return _why_untrusted(cause, error.request.url.host, or_else)
        if isinstance(cause, socket.gaierror):
            detail = "the name lookup failed, so this computer may be offline"
    return f"Could not reach {address} ({detail}). {advice}{or_else}."


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _why_untrusted(cause: ssl.SSLCertVerificationError, host: str, or_else: str) -> str:
    whose = f"The security certificate of {host}"
    if cause.verify_code in (_CERTIFICATE_EXPIRED, _CERTIFICATE_NOT_YET_VALID):
        state = "has expired" if cause.verify_code == _CERTIFICATE_EXPIRED else "is not valid yet"
        return (
            f"{whose} {state}, so nothing was fetched from it. Unless this computer's date is wrong, only the site "
            f"can fix that. Try again in a few days{or_else}."
        )
    return (
        f"{whose} cannot be trusted ({cause.verify_message.rstrip('.')}), so nothing was fetched from it. If your "
        f"network inspects traffic, name its certificate in SSL_CERT_FILE. Otherwise try again later{or_else}."
    )
