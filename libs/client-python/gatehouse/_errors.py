"""What the client raises."""

from typing import Literal

from .types import Approval, Decision, ProblemDocument

RefusalKind = Literal["denied", "rejected", "expired", "withdrawn", "unanswered", "failed"]


class GatehouseError(Exception):
    """A call to the server failed."""

    def __init__(self, message: str, problem: ProblemDocument | None = None, *, transient: bool = False) -> None:
        super().__init__(message)
        self.problem = problem
        """None if no answer came."""
        self.transient = transient
        """Whether the same request may well succeed a moment later."""

    @property
    def status(self) -> int | None:
        return self.problem["status"] if self.problem else None


class ActionRefused(Exception):
    """The action must not go ahead."""

    def __init__(
        self, kind: RefusalKind, message: str, decision: Decision | None = None, approval: Approval | None = None
    ) -> None:
        super().__init__(kind, message)
        self.kind = kind
        """`denied` is by the policy, `rejected` by a person. `unanswered` ended the wait. `failed` has a cause."""
        self.decision = decision
        self.approval = approval

    def __str__(self) -> str:
        return str(self.args[1])


def reason_of(error: BaseException) -> str:
    """The error's text, to go inside a sentence."""
    return (str(error) or type(error).__name__).strip().removesuffix(".")
