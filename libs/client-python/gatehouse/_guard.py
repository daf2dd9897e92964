"""From a request to "go ahead", waiting for a person if need be. Anything else is raised, so it cannot be overlooked.

This runs in the caller's thread or task, so that a cancellation or Ctrl-C arrives here, and callbacks run there.
"""

import inspect
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar, cast

from ._api import Api, Request
from ._background import Waiter, background, suspend, within
from ._errors import ActionRefused, GatehouseError, RefusalKind
from ._http import encode
from .types import Approval, Decision, DecisionRequest, ExecutionStatus, OutcomeReceipt, OutcomeReport

T = TypeVar("T")
OnAsk = Callable[[Decision], object]

# How far this machine's clock may run ahead of the server's.
_MAX_CLOCK_SKEW = 300
# How long a decision may still take after its caller has left. It may open an approval, which must be withdrawn.
_ABANDONED_TIME = 5

_session: ContextVar[str | None] = ContextVar("gatehouse_session", default=None)


@contextmanager
def use_session(session: str) -> Iterator[None]:
    """Inside the block, and in tasks that it starts, a request that names no session gets this one."""
    token = _session.set(session)
    try:
        yield
    finally:
        _session.reset(token)


def in_session(request: Request) -> Request:
    session = _session.get()
    return request if session is None else cast(Request, {"session": session, **request})


@dataclass(frozen=True)
class Permit:
    """The action may go ahead."""

    decision: Decision
    approval: Approval | None = None
    """Present if a person was asked."""


class Guard:
    def __init__(self, api: Api, waiter: Waiter) -> None:
        self._api = api
        self._wait_for = waiter

    async def call(self, work: Coroutine[Any, Any, T]) -> T:
        """Runs `work` on the background loop, for as long as the caller waits."""
        future = background.submit(work)
        try:
            return await self._wait_for(future)
        finally:
            future.cancel()

    async def guard(
        self,
        request: DecisionRequest,
        idempotency_key: str | None,
        wait: float | None,
        on_ask: OnAsk | None,
        withdraw: bool,
    ) -> Permit:
        deciding = background.submit(self._api.decide(in_session(request), idempotency_key))
        try:
            with failing_closed():
                decision = await self._wait_for(deciding)
            return await self.enforce(decision, wait, on_ask)
        except ActionRefused as refusal:
            approval_id = _approval_id(refusal.decision)
            if withdraw and approval_id and refusal.approval is None:
                await self._wait_for(background.finish(self._api.withdraw_quietly(approval_id)))
            raise
        except BaseException:
            background.finish(self._abandon(deciding))
            raise

    async def enforce(self, decision: Decision, wait: float | None, on_ask: OnAsk | None) -> Permit:
        if decision["verdict"] == "allow":
            return Permit(decision)
        reason = decision.get("reason") or "No reason was given."
        if decision["verdict"] != "ask":
            raise _refusal("denied", reason, decision)
        approval_id = _approval_id(decision)
        if not approval_id:
            with failing_closed(decision):
                raise GatehouseError('The verdict is "ask", but it names no approval to wait for.')

        if on_ask and inspect.isawaitable(told := on_ask(decision)):
            await told
        seconds = _until_expiry(decision) + _MAX_CLOCK_SKEW if wait is None else wait
        with failing_closed(decision):
            approval = await self.call(self._api.settled(approval_id, seconds))
        if approval is None:
            why = f"{reason} It needs an approval, and nobody has answered {approval_id} in time."
            raise _refusal("unanswered", why, decision)
        if approval.get("status") == "approved":
            return Permit(decision, approval)
        kind, why = _ending(approval)
        raise _refusal(kind, f"{reason} {why}", decision, approval)

    async def begin(
        self, request: DecisionRequest, idempotency_key: str | None, wait: float | None, on_ask: OnAsk | None
    ) -> Permit:
        """The first half of `perform`."""
        try:
            return await self.guard(request, idempotency_key, wait, on_ask, withdraw=True)
        except ActionRefused as refusal:
            self._tell(refusal.decision, "skipped")
            raise

    @contextmanager
    def reporting(self, permit: Permit) -> Iterator[Permit]:
        """The second half of `perform`."""
        status: ExecutionStatus = "ran"
        try:
            yield permit
        except GeneratorExit:  # A generator's caller has all that it wanted.
            raise
        except BaseException:
            status = "failed"
            raise
        finally:
            self._tell(permit.decision, status)

    def report(self, report: OutcomeReport) -> Future[OutcomeReceipt | None]:
        return background.finish(self._api.report_quietly(encode(report)))

    def _tell(self, decision: Decision | None, status: ExecutionStatus) -> None:
        if decision and "id" in decision:
            self.report({"decision_id": decision["id"], "status": status})

    async def _abandon(self, deciding: Future[Decision]) -> None:
        """The caller has left without a permit. A report of that also withdraws the approval."""
        with suppress(Exception):
            decision = await within(_ABANDONED_TIME, suspend(deciding))
            await self._api.send_report(encode({"decision_id": decision["id"], "status": "skipped"}))
        deciding.cancel()


@contextmanager
def failing_closed(decision: Decision | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise ActionRefused("failed", str(error) or type(error).__name__, decision) from error


def _approval_id(decision: Decision | None) -> str | None:
    approval = decision.get("approval") if decision else None
    return approval.get("id") if isinstance(approval, dict) else None


def _until_expiry(decision: Decision) -> float:
    try:
        expiry = datetime.fromisoformat(decision["approval"]["expires_at"].replace("Z", "+00:00"))
    except (KeyError, AttributeError, ValueError):
        return 0
    return max(0, expiry.timestamp() - time.time())


def _ending(approval: Approval) -> tuple[RefusalKind, str]:
    """A status that is not known counts as a no."""
    if approval.get("status") == "expired":
        return "expired", "Nobody approved it in time."
    if approval.get("status") == "withdrawn":
        return "withdrawn", "The request was withdrawn."
    person, comment = approval.get("answered_by"), approval.get("comment")
    return "rejected", f"{person['id'] if person else 'The approver'} said no{f': {comment}' if comment else '.'}"


def _refusal(kind: RefusalKind, why: str, decision: Decision, approval: Approval | None = None) -> ActionRefused:
    """The message is often all that an agent reads, so it ends with the decision's advice."""
    if advice := decision.get("advice"):
        why += f"{'' if why.endswith(('.', '!', '?')) else '.'} Advice: {advice}"
    return ActionRefused(kind, why, decision, approval)
