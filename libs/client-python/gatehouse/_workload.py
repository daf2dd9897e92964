"""A workload's short-lived key: got for its platform's token when it is first needed, and renewed before it ends."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import monotonic
from urllib.parse import urlencode

from ._background import within
from ._errors import GatehouseError, reason_of
from ._secret import Secret
from ._transport import Transport
from .types import ShortLivedKey

# The part of a key's life after which it is renewed.
_RENEW_AFTER = 2 / 3
_EXCHANGE_TIMEOUT = 10
# While the old key works, a renewal gets less time, and after a failure waits this long.
_RENEWAL_TIMEOUT = 3
_RENEWAL_PAUSE = 15


@dataclass(frozen=True)
class Workload:
    """A CI job or a pod, which has its platform's token in place of a key."""

    tenant: str
    """The tenant's id."""
    token: Callable[[], str] | None = field(default=None, repr=False)
    """Gives the platform's JWT, on a thread of its own. By default it is read from the environment."""


def variable(name: str) -> Secret:
    return Secret(os.environ.get(name, "").strip())


async def token_of(workload: Workload, transport: Transport) -> Secret:
    if workload.token:
        return Secret(await asyncio.to_thread(workload.token))
    if token := variable("GATEHOUSE_TOKEN"):
        return token
    if path := variable("GATEHOUSE_TOKEN_FILE"):
        # Each time, since Kubernetes replaces it.
        return await asyncio.to_thread(_read_token, path)
    url, bearer = variable("ACTIONS_ID_TOKEN_REQUEST_URL"), variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN")
    if not (url and bearer):
        raise GatehouseError(
            "This workload has no token. Set GATEHOUSE_TOKEN or GATEHOUSE_TOKEN_FILE, "
            'or in GitHub Actions give the job "id-token: write".'
        )
    query = urlencode({"audience": variable("GATEHOUSE_AUDIENCE") or f"gatehouse:{workload.tenant}"})
    try:
        headers = {"Authorization": Secret(f"Bearer {bearer}")}
        response = await transport.send("GET", f"{url}{'&' if '?' in url else '?'}{query}", headers)
        if response.status != 200:
            raise ValueError(f"it answered {response.status}")
        return Secret(json.loads(response.body)["value"])
    except (OSError, ValueError, KeyError) as error:
        raise GatehouseError(f"GitHub Actions gave no token: {reason_of(error)}.") from error


def _read_token(path: str) -> Secret:
    try:
        return Secret(Path(path).read_text("utf-8-sig").strip())
    except (OSError, UnicodeError) as error:
        why = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise GatehouseError(f"Cannot read GATEHOUSE_TOKEN_FILE ({path}): {why}.") from None


@dataclass(frozen=True)
class _HeldKey:
    key: Secret
    renew_at: float
    expires_at: float


class WorkloadKeys:
    def __init__(self, exchange: Callable[[], Awaitable[ShortLivedKey]]) -> None:
        self._exchange = exchange
        self._held: _HeldKey | None = None
        self._renewal: asyncio.Task[_HeldKey] | None = None

    async def key(self, refused: str | None = None) -> Secret:
        """A key other than `refused`. Callers share one exchange."""
        held = self._held
        working = held if held and held.key != refused and monotonic() < held.expires_at else None
        if working and monotonic() < working.renew_at:
            return working.key
        renewal = self._renewal
        # One on another loop was under way when this process was forked, and will never end here.
        if not renewal or renewal.done() or renewal.get_loop() is not asyncio.get_running_loop():
            renewal = self._renewal = asyncio.create_task(self._renew(working))
            # Its callers may all have left, and asyncio logs an error that nobody has read.
            renewal.add_done_callback(asyncio.Task.exception)
        await asyncio.wait([renewal])
        return renewal.result().key

    async def _renew(self, working: _HeldKey | None) -> _HeldKey:
        asked = monotonic()
        try:
            given = await within(_RENEWAL_TIMEOUT if working else _EXCHANGE_TIMEOUT, self._exchange())
            life = given["expires_in"]
            self._held = _HeldKey(Secret(given["key"]), asked + life * _RENEW_AFTER, asked + life)
        except Exception:
            if not working:
                raise
            self._held = replace(working, renew_at=monotonic() + _RENEWAL_PAUSE)
        return self._held
