"""One HTTP exchange, directly or through a proxy. It follows no redirect: a verdict counts only from the server."""

import asyncio
import os
import re
import ssl
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from http.client import responses
from urllib.parse import quote, urlsplit

from ._connection import Connection, Response
from ._errors import GatehouseError, reason_of
from ._proxies import Origin, Proxies, Proxy
from ._tls import extra_authorities, tls_context

# Seconds. Servers and firewalls drop idle connections, and firewalls do so silently.
_LONGEST_IDLE = 4


class Transport:
    def __init__(self, ca_file: str | os.PathLike[str] | None) -> None:
        self.proxies = Proxies()
        self._authorities = extra_authorities(ca_file)
        # By loop too, since a forked child must leave its parent's connections alone.
        self._idle: dict[tuple[asyncio.AbstractEventLoop, Origin], dict[Connection, asyncio.TimerHandle]] = {}

    async def send(self, method: str, url: str, headers: Mapping[str, str], body: bytes = b"") -> Response:
        """Only for requests that are safe to send twice. A fault of the network is an `OSError`."""
        for name in headers:
            if re.search(r"[^ -~]", headers[name]):
                raise GatehouseError(f"The header {name} holds a line break or another character that no header may.")
        server, parts = Origin.of(url), urlsplit(url)
        target = quote(f"{parts.path or '/'}?{parts.query}".removesuffix("?"), safe="%/?&=+:@,;")
        headers = {"Host": server.authority, **headers, **({"Content-Length": str(len(body))} if body else {})}
        proxy = self.proxies.choose(server)
        if proxy and server.scheme == "http":
            target, headers = f"http://{server.authority}{target}", {**headers, **proxy.headers}
        loop = asyncio.get_running_loop()
        idle = self._idle.setdefault((loop, server), {})

        async def send_on(connection: Connection) -> Response:
            try:
                response = await connection.exchange(method, target, headers, body)
            except BaseException:
                connection.close()
                raise
            if connection.is_open:
                # A timer's repr shows its arguments, which would be every other timer, and so on.
                idle[connection] = loop.call_later(_LONGEST_IDLE, lambda: _discard(idle, connection))
            if proxy and server.scheme == "http" and not _is_servers(response):
                raise _refusal(proxy, response)
            return response

        if idle:
            connection, timer = idle.popitem()
            timer.cancel()
            with suppress(ConnectionError):  # The server may have closed it meanwhile, which is no fault.
                return await send_on(connection)
        return await send_on(await (self._connect_through(proxy, server) if proxy else self._connect(server)))

    def close_idle(self) -> None:
        for (loop, _), idle in self._idle.items():
            if loop is asyncio.get_running_loop():
                for connection in list(idle):
                    _discard(idle, connection)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return tls_context(self._authorities)

    async def _connect(self, origin: Origin) -> Connection:
        tls = self._tls if origin.scheme == "https" else None
        _, connection = await asyncio.get_running_loop().create_connection(
            Connection, origin.host, origin.port, ssl=tls, happy_eyeballs_delay=0.25
        )
        return connection

    async def _connect_through(self, proxy: Proxy, server: Origin) -> Connection:
        if proxy.origin.scheme == server.scheme == "https" and sys.version_info < (3, 11):
            raise GatehouseError("A proxy whose own URL starts with https:// needs Python 3.11 or later.")
        try:
            connection = await self._connect(proxy.origin)
        except OSError as error:
            raise ConnectionError(f"the proxy {proxy.origin.address} failed: {reason_of(error)}") from error
        if server.scheme == "http":
            return connection
        try:
            answer = await connection.exchange("CONNECT", server.address, {"Host": server.address, **proxy.headers})
            if answer.status >= 300:
                raise _refusal(proxy, answer)
            await connection.start_tls(self._tls, server.host)
        except BaseException:
            connection.close()
            raise
        return connection


def _is_servers(response: Response) -> bool:
    """Gatehouse refuses in JSON, so any other refusal is the proxy's."""
    return response.status < 300 or (response.status != 407 and "json" in response.headers.get("content-type", ""))


def _refusal(proxy: Proxy, response: Response) -> OSError:
    """The proxy's own words are left out: they would end up in front of an agent."""
    answer = f"{response.status} {responses.get(response.status, '')}".strip()
    return OSError(f"the proxy {proxy.origin.address} answered {answer}")


def _discard(idle: dict[Connection, asyncio.TimerHandle], connection: Connection) -> None:
    idle.pop(connection).cancel()
    connection.close()
