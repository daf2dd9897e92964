"""A call to the API: its key, its retries, its time limit, and what is raised when it fails."""

import asyncio
import json
import random
import ssl
from collections.abc import Mapping
from functools import partial
from time import monotonic
from typing import Any, cast
from urllib.parse import quote

from ._background import within
from ._connection import Response
from ._errors import GatehouseError, reason_of
from ._secret import Secret
from ._transport import Transport
from ._workload import Workload, WorkloadKeys, token_of
from .types import ProblemDocument, ShortLivedKey

_FIRST_PAUSE = 0.1
# Told to stay away for longer, the client gives up at once.
_LONGEST_RETRY_AFTER = 3


def segment(value: str) -> str:
    return quote(value, safe="")


def encode(body: object) -> bytes:
    try:
        return json.dumps(body, allow_nan=False, separators=(",", ":")).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise GatehouseError(f"The request is not JSON: {reason_of(error)}.") from error


class Http:
    def __init__(
        self,
        url: str,
        credentials: Secret | Workload,
        transport: Transport,
        *,
        user_agent: str,
        timeout: float,
        retries: int,
    ) -> None:
        self.url = url
        self.transport = transport
        self._key = (
            WorkloadKeys(partial(self._exchange_token, credentials))
            if isinstance(credentials, Workload)
            else credentials
        )
        self._user_agent = user_agent
        self._timeout = timeout
        self._retries = retries

    async def call(
        self,
        method: str,
        route: str,
        body: bytes = b"",
        *,
        headers: Mapping[str, str] = {},
        timeout: float | None = None,
        retries: float | None = None,
    ) -> Any:
        """The answer's JSON. `timeout` covers the retries too."""
        deadline = monotonic() + (self._timeout if timeout is None else timeout)
        attempt = 0
        while True:
            try:
                return await self._attempt(method, route, body, headers, deadline)
            except GatehouseError as error:
                asked = _seconds(cast(Mapping[str, object], error.problem or {}).get("retry_after"))
                pause = asked + _FIRST_PAUSE * 2 ** min(attempt, 5) * (1 + random.random())
                is_last = attempt >= (self._retries if retries is None else retries) or monotonic() + pause >= deadline
                if is_last or not error.transient or asked > _LONGEST_RETRY_AFTER:
                    raise
            await asyncio.sleep(pause)
            attempt += 1

    async def _attempt(self, method: str, route: str, body: bytes, headers: Mapping[str, str], deadline: float) -> Any:
        try:
            return await within(deadline - monotonic(), self._send_with_key(method, route, body, headers))
        except OSError as error:
            is_untrusted = isinstance(error, ssl.SSLCertVerificationError)
            remedy = " If a private authority signed it, give that as ca_file or SSL_CERT_FILE." if is_untrusted else ""
            message = f"Cannot reach Gatehouse at {self.url}: {reason_of(error)}.{remedy}"
            raise GatehouseError(message, transient=True) from error

    async def _send_with_key(self, method: str, route: str, body: bytes, headers: Mapping[str, str]) -> Any:
        async def send(key: Secret) -> Any:
            return await self._send(method, route, body, {**headers, "Authorization": Secret(f"Bearer {key}")})

        if isinstance(self._key, Secret):
            return await send(self._key)
        key = await self._key.key()
        try:
            return await send(key)
        except GatehouseError as error:
            if error.status != 401:
                raise
        # A request that got 401 has done nothing, so a workload sends it once more with a new key.
        return await send(await self._key.key(refused=key))

    async def _exchange_token(self, workload: Workload) -> ShortLivedKey:
        token = await token_of(workload, self.transport)
        route = f"/v1/tenants/{segment(workload.tenant)}/tokens"
        try:
            return cast(ShortLivedKey, await self._send("POST", route, encode({"subject_token": token}), {}))
        except GatehouseError as error:
            if error.status not in (401, 404):
                raise
            message = f'This workload\'s token was refused by the tenant whose id is "{workload.tenant}". {error}'
            raise GatehouseError(message, error.problem) from None

    async def _send(self, method: str, route: str, body: bytes, headers: Mapping[str, str]) -> Any:
        headers = {"User-Agent": self._user_agent, **({"Content-Type": "application/json"} if body else {}), **headers}
        response = await self.transport.send(method, self.url + route, headers, body)
        if response.status >= 300:
            raise self._refusal(response)
        if response.status == 204:
            return None
        try:
            return json.loads(response.body)
        except (ValueError, RecursionError):
            message = f"{self.url} did not answer with JSON. Is it a Gatehouse server?"
            raise GatehouseError(message, transient=True) from None

    def _refusal(self, response: Response) -> GatehouseError:
        status = response.status
        try:
            sent = {**json.loads(response.body)}
        except (ValueError, TypeError, RecursionError):
            sent = {}
        detail = sent.get("detail")
        if not (detail and isinstance(detail, str)):
            detail = f"{self.url} answered {status} {response.reason}".strip() + "."
        wait = _seconds(response.headers.get("retry-after"))
        problem = {"type": "about:blank", "title": response.reason, **({"retry_after": wait} if wait else {}), **sent}
        return GatehouseError(
            detail,
            cast(ProblemDocument, {**problem, "detail": detail, "status": status}),
            transient=status >= 500 or status in (408, 429),
        )


def _seconds(value: Any) -> float:
    try:
        return max(0, float(value))
    except (TypeError, ValueError):
        return 0
