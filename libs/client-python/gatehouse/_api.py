"""The routes that an agent calls. All of this runs on the background loop."""

import asyncio
import math
import uuid
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar, cast

from ._addresses import LookupFailed, Resolver, addresses_of, unresolved_name
from ._background import background, within
from ._errors import GatehouseError
from ._http import Http, encode, segment
from .types import Approval, Decision, DecisionRequest, Evaluation, EvaluationRequest, OutcomeReceipt, Redaction

Request = TypeVar("Request", DecisionRequest, EvaluationRequest)

_POLL_SECONDS = 25
_SHORTEST_POLL = 0.25
# An approval outlives a restart of the server, and so does the wait for it.
_LONGEST_OUTAGE = 30
_REPORT_TIME = 5
_WITHDRAWAL_TIME = 1

# All that a condition reads. With less, a name that only a condition allows would go unresolved.
_READ_BY_CONDITIONS = ("action", "fleet", "context", "agent", "owner", "labels", "at")


class Api:
    def __init__(self, http: Http, resolve: Resolver | None) -> None:
        self._http = http
        self._resolve = resolve

    async def decide(self, request: DecisionRequest, idempotency_key: str | None) -> Decision:
        headers = {"Idempotency-Key": idempotency_key or str(uuid.uuid4())}
        return cast(Decision, await self._ask("/v1/decisions", await self._with_addresses(request), headers))

    async def evaluate(self, request: EvaluationRequest) -> Evaluation:
        try:
            return await self._dry_run(await self._with_addresses(request))
        except LookupFailed as error:
            # A dry run lets nothing through, so a failed look-up is only told.
            by_name = await self._dry_run(request)
            by_name["reason"] = f"{by_name.get('reason', '')} {error}"
            return by_name

    async def settled(self, approval_id: str, seconds: float) -> Approval | None:
        """None if it is still pending after `seconds`."""
        with suppress(TimeoutError):
            return await within(seconds, self._poll(approval_id))
        return None

    async def withdraw(self, approval_id: str, timeout: float | None = None) -> Approval:
        return cast(Approval, await self._http.call("DELETE", f"/v1/approvals/{segment(approval_id)}", timeout=timeout))

    async def withdraw_quietly(self, approval_id: str) -> None:
        """A failure is ignored: the refusal stands, and the approval is left to expire."""
        with suppress(Exception):
            await self.withdraw(approval_id, _WITHDRAWAL_TIME)

    async def send_report(self, report: bytes) -> OutcomeReceipt:
        return cast(OutcomeReceipt, await self._http.call("POST", "/v1/outcomes", report))

    async def report_quietly(self, report: bytes) -> OutcomeReceipt | None:
        with suppress(Exception):
            receipt = await self._http.call("POST", "/v1/outcomes", report, timeout=_REPORT_TIME, retries=math.inf)
            return cast(OutcomeReceipt, receipt)
        return None

    async def end_session(self, session: str) -> None:
        await self._http.call("DELETE", f"/v1/sessions/{segment(session)}")

    async def redact(self, value: object) -> Redaction:
        return cast(Redaction, await self._http.call("POST", "/v1/redactions", encode({"value": value})))

    async def close(self) -> None:
        await background.flush()
        self._http.transport.close_idle()

    async def _ask(self, route: str, request: object, headers: dict[str, str]) -> dict[str, Any]:
        answer = await self._http.call("POST", route, encode(request), headers=headers)
        if not isinstance(answer, dict) or not isinstance(verdict := answer.get("verdict"), str):
            raise GatehouseError(f"{self._http.url} did not answer with a verdict. Is it a Gatehouse server?")
        if verdict in ("allow", "ask", "deny"):
            return answer
        reason = f'This client does not know the verdict "{verdict}", so it counts as deny.'
        return {**answer, "verdict": "deny", "reason": reason}

    async def _dry_run(self, request: object) -> Evaluation:
        return cast(Evaluation, await self._ask("/v1/evaluations", request, {}))

    async def _with_addresses(self, request: Request) -> Request:
        try:
            name = unresolved_name(request["action"])
        except (KeyError, TypeError, AttributeError):
            return request  # The server says what is wrong with it.
        if not self._resolve or not name:
            return request
        # A look-up already tells the name's owner something, so a name that is denied gets none.
        by_name = await self._dry_run(
            {field: given for field, given in request.items() if field in _READ_BY_CONDITIONS}
        )
        if by_name["verdict"] == "deny":
            return request
        resolved = await addresses_of(name, self._resolve)
        return (
            cast(Request, {**request, "action": {**request["action"], "resolved": resolved}}) if resolved else request
        )

    async def _poll(self, approval_id: str) -> Approval:
        route = f"/v1/approvals/{segment(approval_id)}?wait={_POLL_SECONDS}"
        failing_since = math.inf
        while True:
            asked = monotonic()
            try:
                approval = await self._http.call("GET", route, timeout=_POLL_SECONDS + 15, retries=0)
            except GatehouseError as error:
                failing_since = min(failing_since, monotonic())
                if not error.transient or monotonic() - failing_since >= _LONGEST_OUTAGE:
                    raise
            else:
                if not isinstance(approval, dict):
                    raise GatehouseError(f"{self._http.url} did not answer with an approval. Is it a Gatehouse server?")
                if approval.get("status") != "pending":
                    return cast(Approval, approval)
                failing_since = math.inf
            await asyncio.sleep(asked + _SHORTEST_POLL - monotonic())
