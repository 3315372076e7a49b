"""The HTTP client for Wikimedia. It identifies itself, limits its rate, and contacts only the configured hosts."""

import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

import httpx

from engine.build.net.client import (
    BAD_ADDRESS,
    UNREACHABLE,
    ReplyTooLargeError,
    how_it_failed,
    open_client,
    read_body,
    site_of,
    why_unreachable,
)
from engine.build.wikimedia.consent import contact_of
from engine.build.wikimedia.rate_limit import PausedError, RateLimiter
from engine.build.wikimedia.services import WikimediaService
from engine.errors import MatineeError
from engine.home import Home

_CONNECT_SECONDS = 10
# The pause that Wikimedia's staff advise when a refusal gives no Retry-After.
_DEFAULT_PAUSE = 60.0
_PAUSE_AFTER_FAILURE, _LONGEST_PAUSE = 5.0, 7 * 24 * 3600.0
_MOST_REDIRECTS = 3


class RetryPolicy(NamedTuple):
    """How hard to try. Urgent requests, which somebody is waiting for, go before the others."""

    urgent: bool
    tries: int
    longest_wait: float  # in seconds; a longer pause is an error


BULK = RetryPolicy(urgent=False, tries=6, longest_wait=math.inf)
INTERACTIVE = RetryPolicy(urgent=True, tries=2, longest_wait=10)
ONE_TRY = RetryPolicy(urgent=True, tries=1, longest_wait=10)


class BadReplyError(MatineeError):
    """The request failed, but a retry or a smaller request may work."""


class UnusableError(MatineeError):
    """This address gives nothing usable, even if the service itself works."""


class UnreachableError(MatineeError):
    """No connection could be made."""


class BlockedError(MatineeError):
    """The request was forbidden, although it had a contact."""


class ContactNeededError(MatineeError):
    def __init__(self, service: WikimediaService) -> None:
        super().__init__(
            f"{service.name} refuses requests that have no contact. Give an e-mail address, a site or a wiki's "
            "User:Name with `matinee data get facts --contact ADDRESS`."
        )


class _Reply(NamedTuple):
    status: int
    reason: str
    headers: httpx.Headers
    body: bytes


class Client:
    """`waiting` is called before each request with the seconds of pause left. It can raise to cancel the request."""

    def __init__(self, home: Home, policy: RetryPolicy, waiting: Callable[[WikimediaService, float], None]) -> None:
        self._home, self.policy, self._waiting = home, policy, waiting
        self._limiter = RateLimiter(home, urgent=policy.urgent, longest_wait=policy.longest_wait)
        self._http = open_client(_CONNECT_SECONDS, follow_redirects=False)
        self._last_address = ""

    @property
    def reply_seconds(self) -> float:
        """How long the latest reply took, without the wait for its turn."""
        return self._limiter.last_turn_seconds

    def close(self) -> None:
        self._http.close()

    def ask(
        self,
        service: WikimediaService,
        *,
        address: str = "",
        query: Mapping[str, str] | None = None,
        form: Mapping[str, str] | None = None,
        accept: str = "*/*",
    ) -> bytes:
        """Send a request and return the reply's body, following redirects and pauses. A `form` makes it a POST.

        Without `address`, it goes to the first of the service's addresses that is working and not paused.
        """
        # The URL of the request at each address, followed by any that it was redirected to.
        routes = {each: [_first_url(service, each, query)] for each in ([address] if address else service.addresses)}
        failed, refusals = set[str](), 0
        while True:
            try:
                with self._limiter.turn(service, [*routes], lambda pause: self._waiting(service, pause)) as chosen:
                    self._last_address, route = chosen, routes[chosen]
                    reply = self._send(service, route[-1], form, accept)
                    pause = self._note_pause(service, chosen, reply)
                if httpx.codes.is_redirect(reply.status) and "Location" in reply.headers:
                    if len(route) > _MOST_REDIRECTS:
                        raise UnusableError(f"{service.name} redirects too many times. Check {service.setting}.")
                    route.append(_allowed(service, reply.headers["Location"], route[-1]))
                    continue
                if pause is None or _is_timeout(reply):
                    return self._body(service, reply)
            except UnreachableError, BlockedError, UnusableError:
                failed.add(chosen)
                if len(failed) == len(routes):
                    raise
                self._limiter.avoid(chosen)
                continue
            failed.discard(chosen)
            # A background request waits out any number of long pauses, since those cannot overload the service.
            refusals += self.policy.urgent or pause <= _DEFAULT_PAUSE
            if refusals >= self.policy.tries:
                cause = "is lagging" if reply.status == httpx.codes.OK else f"answered {reply.status} {reply.reason}"
                raise PausedError(service, pause, cause)

    def back_off(self, service: WikimediaService) -> None:
        """After a bad reply, pause briefly at its address, and prefer any other."""
        self._limiter.pause(service, self._last_address, _PAUSE_AFTER_FAILURE)
        self._limiter.avoid(self._last_address)

    def _note_pause(self, service: WikimediaService, address: str, reply: _Reply) -> float | None:
        """Call this while holding the turn, so that no other program sends a request first."""
        pause = _pause_asked(reply)
        if reply.status == httpx.codes.FORBIDDEN:
            if not contact_of(self._home):
                raise ContactNeededError(service)
            # Continuing to send requests after a refusal can get the user banned.
            self._limiter.pause(service, address, max(pause or 0, _DEFAULT_PAUSE))
            return None
        if pause is not None:
            self._limiter.pause(service, address, pause)
        return pause

    def _send(self, service: WikimediaService, url: httpx.URL, form: Mapping[str, str] | None, accept: str) -> _Reply:
        headers = {"User-Agent": _agent(contact_of(self._home)), "Accept": accept, "Accept-Encoding": "gzip"}
        timeout = httpx.Timeout(service.seconds, connect=_CONNECT_SECONDS)
        body = b""
        # A cookie would let requests be linked even after a change of network.
        self._http.cookies.clear()
        try:
            with self._http.stream("POST" if form else "GET", url, data=form, headers=headers, timeout=timeout) as sent:
                try:
                    body = read_body(sent, service.largest, 2 * service.seconds)
                except ReplyTooLargeError:
                    raise UnusableError(f"{service.name} sent more than {service.largest >> 20} MB at once.") from None
                except httpx.HTTPError:
                    # A refusal still counts if its body is cut short.
                    if sent.is_success:
                        raise
                return _Reply(sent.status_code, sent.reason_phrase, sent.headers, body)
        except BAD_ADDRESS as error:
            raise _bad_setting(service) from error
        except UNREACHABLE as error:
            raise UnreachableError(why_unreachable(error, site_of(url))) from error
        except httpx.HTTPError as error:
            raise BadReplyError(f"The reply from {service.name} {how_it_failed(error)}. Try again later.") from error

    def _body(self, service: WikimediaService, reply: _Reply) -> bytes:
        if reply.status == httpx.codes.OK:
            return reply.body
        answered = f"{service.name} answered {reply.status} {reply.reason}"
        if _is_timeout(reply):
            raise BadReplyError(f"The query to {service.name} ran out of time. Try again later.")
        if httpx.codes.is_server_error(reply.status):
            raise BadReplyError(f"{answered}. Try again later.")
        if reply.status != httpx.codes.FORBIDDEN:
            raise UnusableError(f"{answered}. If it has moved, set {service.setting}.")
        raise BlockedError(f"{answered}. It may have blocked this network for a day, so try again tomorrow.")


@cache
def _agent(contact: str) -> str:
    who = f" ({contact})" if contact else ""
    return f"Matinee/{version('matinee')}{who} httpx/{httpx.__version__}"


def _first_url(service: WikimediaService, address: str, query: Mapping[str, str] | None) -> httpx.URL:
    url = _allowed(service, address)
    return url.copy_merge_params(query) if query else url


def _allowed(service: WikimediaService, address: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        sites = [httpx.URL(each) for each in service.addresses]
    except BAD_ADDRESS as error:
        raise _bad_setting(service) from error
    if not all(site.scheme in ("http", "https") and site.host for site in sites):
        raise _bad_setting(service)
    try:
        url = base.join(address) if base else httpx.URL(address)
    except BAD_ADDRESS as error:
        raise UnusableError(f"{service.name} was given an invalid address.") from error
    if site_of(url) not in map(site_of, sites) or url.userinfo:
        raise UnusableError(
            f"The address for {service.name} leads to {site_of(url)}, which is not in {service.setting}."
        )
    return url


def _bad_setting(service: WikimediaService) -> MatineeError:
    return MatineeError(f"“{' '.join(service.addresses)}” is not a web address. Check {service.setting}.")


def _is_timeout(reply: _Reply) -> bool:
    """The old query service reports a timeout with status 500, and the new one with 429."""
    return reply.status != httpx.codes.OK and (b"TimeoutException" in reply.body or b"timed out" in reply.body)


def _pause_asked(reply: _Reply) -> float | None:
    named = reply.headers.get("Retry-After", "").strip()
    is_refusal = reply.status in (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE)
    # The Action API reports lag with status 200.
    is_lagging = reply.headers.get("MediaWiki-API-Error") in ("maxlag", "ratelimited") or b'"maxlag"' in reply.body[:40]
    if not (named or is_refusal or is_lagging):
        return None
    seconds = _DEFAULT_PAUSE
    with suppress(ValueError, OverflowError):
        if named.replace(".", "", 1).isdecimal():
            seconds = float(named)
        else:
            # Use the server's clock if the reply gives it.
            now = parsedate_to_datetime(reply.headers["Date"]).timestamp() if "Date" in reply.headers else time.time()
            seconds = parsedate_to_datetime(named).timestamp() - now
    return min(max(seconds, 1), _LONGEST_PAUSE)
