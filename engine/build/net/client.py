"""The HTTP client that all requests use, and clear messages for when a site cannot be reached."""

import socket
import ssl
from collections.abc import Iterator

import httpx

from engine.errors import MatineeError

BAD_ADDRESS = (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects, ValueError)
UNREACHABLE = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
_CERTIFICATE_EXPIRED, _CERTIFICATE_NOT_YET_VALID = 10, 9  # OpenSSL's codes


def open_client(seconds: float, *, follow_redirects: bool) -> httpx.Client:
    """Create a client. Proxies and trusted certificates come from the environment."""
    try:
        return httpx.Client(timeout=seconds, follow_redirects=follow_redirects, headers={"Accept-Encoding": "identity"})
    except OSError as error:
        raise MatineeError(f"The trusted certificates cannot be read ({error}). Check SSL_CERT_FILE.") from error
    except (httpx.InvalidURL, ValueError) as error:
        raise MatineeError(f"The proxy settings cannot be used ({error}).") from error


def how_it_failed(error: httpx.HTTPError) -> str:
    return "stalled" if isinstance(error, httpx.TimeoutException) else "was interrupted"


def why_unreachable(error: httpx.TransportError, address: str, or_else: str = "") -> str:
    """Explain a connection error. `or_else` is added to the advice, to suggest another way to get the data."""
    detail = f"the proxy refused: {error}" if isinstance(error, httpx.ProxyError) else str(error)
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return _why_untrusted(cause, error.request.url.host, or_else)
        if isinstance(cause, socket.gaierror):
            detail = "the name lookup failed, so this computer may be offline"
    return f"Could not reach {address} ({detail}). Check the network and proxy settings and run it again{or_else}."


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
