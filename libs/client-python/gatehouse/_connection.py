"""One HTTP/1.1 connection. The standard library has none for asyncio."""

import asyncio
import http.client
import io
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from email.message import Message
from typing import cast

_LARGEST_BODY = 64 * 2**20


@dataclass(frozen=True)
class Response:
    status: int
    reason: str
    headers: Message
    body: bytes


class Connection(asyncio.Protocol):
    """Any fault is an `OSError`."""

    _transport: asyncio.Transport

    def __init__(self) -> None:
        # One for each exchange, so that bytes sent before it, or before TLS began, are never taken for its answer.
        self._reader: asyncio.StreamReader | None = None
        self.is_open = True

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self._reader:
            self._reader.feed_data(data)
        else:
            self.close()

    def connection_lost(self, error: Exception | None) -> None:
        self.is_open = False
        if self._reader:
            self._reader.feed_eof()

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._transport.abort()

    async def start_tls(self, context: ssl.SSLContext, host: str) -> None:
        secured = await asyncio.get_running_loop().start_tls(self._transport, self, context, server_hostname=host)
        if not secured:
            raise ConnectionError("it closed the connection")
        self._transport = secured

    async def exchange(self, method: str, target: str, headers: Mapping[str, str], body: bytes = b"") -> Response:
        if not self.is_open:
            raise ConnectionError("it closed the connection")
        reader = self._reader = asyncio.StreamReader()
        self._transport.write(_head(method, target, headers) + body)
        try:
            status, reason, fields = await _read_head(reader)
            if method == "CONNECT":
                return Response(status, reason, fields, b"")
            content = b"" if status in (204, 304) else await _read_body(reader, fields)
        except asyncio.IncompleteReadError:
            raise ConnectionError("it closed the connection") from None
        except (ValueError, asyncio.LimitOverrunError, http.client.HTTPException):
            raise ConnectionError("its answer is not HTTP") from None
        finally:
            self._reader = None
        if "close" in fields.get("connection", "").lower():
            self.close()
        return Response(status, reason, fields, content)


def _head(method: str, target: str, headers: Mapping[str, str]) -> bytes:
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    return "\r\n".join(lines).encode()


async def _read_head(reader: asyncio.StreamReader) -> tuple[int, str, Message]:
    while True:
        first, _, rest = (await reader.readuntil(b"\r\n\r\n")).partition(b"\r\n")
        line = re.fullmatch(rb"HTTP/1\.[01] (\d{3})(?: ([ -~]*).*)?", first)
        if not line:
            raise ValueError
        if int(line[1]) >= 200:
            return int(line[1]), (line[2] or b"").decode(), http.client.parse_headers(io.BytesIO(rest))


async def _read_body(reader: asyncio.StreamReader, fields: Message) -> bytes:
    body = bytearray()

    def room_for(size: int) -> int:
        if len(body) + size > _LARGEST_BODY:
            raise ConnectionError(f"its answer is over {_LARGEST_BODY // 2**20} MB")
        return size

    if "chunked" in fields.get("transfer-encoding", "").lower():
        while size := int((await reader.readuntil(b"\r\n")).partition(b";")[0], 16):
            body += await reader.readexactly(room_for(size))
            await reader.readexactly(2)
        while await reader.readuntil(b"\r\n") != b"\r\n":  # Trailers.
            pass
    elif "content-length" in fields:
        body += await reader.readexactly(room_for(int(fields["content-length"])))
    else:
        while part := await reader.read(2**16):
            room_for(len(part))
            body += part
    return bytes(body)
