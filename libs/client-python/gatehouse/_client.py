"""The two clients. They hold no logic, and differ only in how they wait."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast, overload

from ._addresses import Resolver, SystemResolver
from ._api import Api
from ._background import block, run_blocking, suspend
from ._decorator import ReturningRefusals, guard_tool
from ._guard import Guard, OnAsk, Permit, in_session
from ._http import Http, encode
from ._proxies import Origin
from ._secret import Secret
from ._tool import OnRefusal, Tool, ToolOptions
from ._transport import Transport
from ._version import __version__
from ._workload import Workload, variable
from .types import (
    Approval,
    Decision,
    DecisionRequest,
    Evaluation,
    EvaluationRequest,
    OutcomeReceipt,
    OutcomeReport,
    Redaction,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack  # Type checkers have it built in.

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Self = TypeVar("Self")


class _BaseClient:
    def __init__(
        self,
        *,
        url: str | None = None,
        key: str | None = None,
        workload: Workload | None = None,
        user_agent: str = f"gatehouse/{__version__} (python)",
        timeout: float = 30,
        retries: int = 2,
        resolve: Resolver | bool = True,
        ca_file: str | os.PathLike[str] | None = None,
    ) -> None:
        """It opens no connection. Raises `ValueError` if the server or the key is missing or malformed.

        Args:
            url: The server. By default GATEHOUSE_URL.
            key: An agent's key. By default GATEHOUSE_KEY.
            workload: In place of a key. By default GATEHOUSE_TENANT, if there is no key.
            user_agent: Such as `release-bot/2.1`. The inventory shows it as the agent's host and version.
            timeout: Seconds for one call, its retries included. A wait for a person does not count.
            retries: How often a call is sent again after a transient fault.
            resolve: Gives the addresses of a `url` action's host. True is the system's resolver, and False none.
            ca_file: A PEM file of certificate authorities to trust beside the system's.
        """
        key = None if key is None else Secret(key.strip())
        self._url = _server_url(variable("GATEHOUSE_URL") if url is None else url)
        transport = Transport(ca_file)
        credentials = _credentials(key, workload)
        http = Http(self._url, credentials, transport, user_agent=user_agent, timeout=timeout, retries=retries)
        self._api = Api(http, SystemResolver(transport.proxies.is_set) if resolve is True else resolve or None)
        self._blocking = Guard(self._api, block)
        self._suspending = Guard(self._api, suspend)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(url={self._url!r})"

    @overload
    def tool(self, function: F, /) -> F: ...
    @overload
    def tool(self, *, on_refusal: Literal["raise"] = ..., **options: "Unpack[ToolOptions]") -> Callable[[F], F]: ...
    @overload
    def tool(self, *, on_refusal: Literal["return"], **options: "Unpack[ToolOptions]") -> ReturningRefusals: ...
    def tool(self, function: Any = None, *, on_refusal: OnRefusal = "raise", **options: Any) -> Any:
        """A decorator: each call of the function goes through `perform`. On either client it takes any function.

        An option that is a function is given the call's arguments, by name.

        Args:
            server, name: The policy knows the tool as `SERVER/NAME`. By default `app`, and the function's name.
            action: Gives the action, in place of a `tool` action. See `as_command`, `as_file` and `as_url`.
            omit: Parameters that the model does not choose, such as a connection. They are not sent.
            session, call_id: Functions, or text for a session. By default from an SDK's context, or `use_session`.
            details: More fields of the request, such as `agent` and `context`, or a function that gives them.
            wait, on_ask: As for `guard`.
            on_refusal: With "return", a refusal's reason is returned for the model to read, and nothing is raised.
        """

        def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
            return guard_tool(Tool(function, on_refusal, cast(ToolOptions, options)), self._blocking, self._suspending)

        return decorate if function is None else decorate(function)


class Client(_BaseClient):
    """The synchronous client. Threads may share it."""

    def guard(
        self,
        request: DecisionRequest,
        *,
        idempotency_key: str | None = None,
        wait: float | None = None,
        on_ask: OnAsk | None = None,
        withdraw: bool = False,
    ) -> Permit:
        """Returns only if the action may go ahead, and raises `ActionRefused` otherwise.

        Args:
            idempotency_key: Makes the decision repeatable across restarts. By default each call has a new one.
            wait: Seconds to wait for a person. By default, until the approval expires.
            on_ask: Called with the decision when the wait begins.
            withdraw: Withdraws the approval if `wait` ends first. An interrupted call always withdraws it.
        """
        return run_blocking(self._blocking.guard(request, idempotency_key, wait, on_ask, withdraw))

    @contextmanager
    def perform(
        self,
        request: DecisionRequest,
        *,
        idempotency_key: str | None = None,
        wait: float | None = None,
        on_ask: OnAsk | None = None,
    ) -> Iterator[Permit]:
        """Guards a `with` block, and reports its outcome in the background: `failed` if it raises."""
        guard = self._blocking
        with guard.reporting(run_blocking(guard.begin(request, idempotency_key, wait, on_ask))) as permit:
            yield permit

    def decide(self, request: DecisionRequest, *, idempotency_key: str | None = None) -> Decision:
        """A live decision, already in the log. It does not wait for an approval: `guard` does."""
        return self._call(self._api.decide(in_session(request), idempotency_key))

    def enforce(self, decision: Decision, *, wait: float | None = None, on_ask: OnAsk | None = None) -> Permit:
        """The second half of `guard`, for a decision from `decide`. It withdraws nothing, so it can be repeated."""
        return run_blocking(self._blocking.enforce(decision, wait, on_ask))

    def evaluate(self, request: EvaluationRequest) -> Evaluation:
        """A dry run, which stores nothing and asks nobody."""
        return self._call(self._api.evaluate(in_session(request)))

    def report(self, report: OutcomeReport) -> Future[OutcomeReceipt | None]:
        """Says in the background what became of a call. The future gives None if the report did not arrive."""
        return self._blocking.report(report)

    def send_report(self, report: OutcomeReport) -> OutcomeReceipt:
        """As `report`, but it waits, and raises what went wrong."""
        return self._call(self._api.send_report(encode(report)))

    def withdraw(self, approval_id: str) -> Approval:
        """For the agent that asked, once it has stopped waiting. A 409 means that it was settled first."""
        return self._call(self._api.withdraw(approval_id))

    def end_session(self, session: str) -> None:
        """Ends the session's grants, and withdraws its pending approvals."""
        self._call(self._api.end_session(session))

    def redact(self, value: object) -> Redaction:
        """Masks the secrets in any JSON value."""
        return self._call(self._api.redact(value))

    def close(self) -> None:
        """Waits for the reports that are on their way, and closes idle connections. The client can be used again."""
        self._call(self._api.close())

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, work: Coroutine[Any, Any, T]) -> T:
        return run_blocking(self._blocking.call(work))


class AsyncClient(_BaseClient):
    """The client for asyncio. It belongs to no loop, so tasks, loops and threads may share it."""

    async def guard(
        self,
        request: DecisionRequest,
        *,
        idempotency_key: str | None = None,
        wait: float | None = None,
        on_ask: OnAsk | None = None,
        withdraw: bool = False,
    ) -> Permit:
        """As `Client.guard`: it raises `ActionRefused` unless the action may go ahead. `on_ask` may be async."""
        return await self._suspending.guard(request, idempotency_key, wait, on_ask, withdraw)

    @asynccontextmanager
    async def perform(
        self,
        request: DecisionRequest,
        *,
        idempotency_key: str | None = None,
        wait: float | None = None,
        on_ask: OnAsk | None = None,
    ) -> AsyncIterator[Permit]:
        """Guards an `async with` block, and reports its outcome in the background: `failed` if it raises."""
        guard = self._suspending
        with guard.reporting(await guard.begin(request, idempotency_key, wait, on_ask)) as permit:
            yield permit

    async def decide(self, request: DecisionRequest, *, idempotency_key: str | None = None) -> Decision:
        """A live decision, already in the log. It does not wait for an approval: `guard` does."""
        return await self._suspending.call(self._api.decide(in_session(request), idempotency_key))

    async def enforce(self, decision: Decision, *, wait: float | None = None, on_ask: OnAsk | None = None) -> Permit:
        """The second half of `guard`, for a decision from `decide`. It withdraws nothing, so it can be repeated."""
        return await self._suspending.enforce(decision, wait, on_ask)

    async def evaluate(self, request: EvaluationRequest) -> Evaluation:
        """A dry run, which stores nothing and asks nobody."""
        return await self._suspending.call(self._api.evaluate(in_session(request)))

    def report(self, report: OutcomeReport) -> asyncio.Future[OutcomeReceipt | None]:
        """Says in the background what became of a call. If awaited, it gives None for a report that did not arrive."""
        return asyncio.ensure_future(suspend(self._suspending.report(report)))

    async def send_report(self, report: OutcomeReport) -> OutcomeReceipt:
        """As `report`, but it raises what went wrong."""
        return await self._suspending.call(self._api.send_report(encode(report)))

    async def withdraw(self, approval_id: str) -> Approval:
        """For the agent that asked, once it has stopped waiting. A 409 means that it was settled first."""
        return await self._suspending.call(self._api.withdraw(approval_id))

    async def end_session(self, session: str) -> None:
        """Ends the session's grants, and withdraws its pending approvals."""
        await self._suspending.call(self._api.end_session(session))

    async def redact(self, value: object) -> Redaction:
        """Masks the secrets in any JSON value."""
        return await self._suspending.call(self._api.redact(value))

    async def close(self) -> None:
        """Waits for the reports that are on their way, and closes idle connections. The client can be used again."""
        await self._suspending.call(self._api.close())

    async def __aenter__(self: Self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _server_url(given: str) -> str:
    """No error quotes it: a malformed one may be a key, or hold a password."""
    url = given.strip().rstrip("/")
    if not url:
        raise ValueError("No Gatehouse server is configured. Set GATEHOUSE_URL, or give the client a url.")
    with suppress(ValueError):
        if Origin.of(url) and not re.search(r"[@?#\s]", url):
            return url
    raise ValueError("The server's URL must look like https://gatehouse.example.com, with no password and no query.")


def _credentials(key: Secret | None, workload: Workload | None) -> Secret | Workload:
    if key is None and not workload:
        key, tenant = variable("GATEHOUSE_KEY"), variable("GATEHOUSE_TENANT")
        workload = Workload(tenant) if tenant else None
    if key and re.search(r"[^ -~]", key):
        raise ValueError("The key holds a line break or another character that no key has. Copy it again.")
    if credentials := key or workload:
        return credentials
    raise ValueError(
        "There is no key. Set GATEHOUSE_KEY, or for a workload GATEHOUSE_TENANT, or give the client a key."
    )
