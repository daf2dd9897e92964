"""The API's requests and answers, as plain dictionaries. The server's /openapi.json describes each field.

A later server may add fields and values. A class whose name starts with `_` holds the required fields of the next,
since Python 3.10 has no `NotRequired`.
"""

from typing import Any, Literal, TypedDict

Shell = Literal["bash", "powershell", "cmd"]
EnvType = Literal["local", "ssh", "docker", "singularity", "modal", "daytona", "vercel_sandbox"]
FileOperation = Literal["read", "write", "delete"]
Verdict = Literal["allow", "ask", "deny"]
Choice = Literal["once", "session", "always", "deny"]
ApprovalStatus = Literal["pending", "approved", "denied", "expired", "withdrawn"]
ExecutionStatus = Literal["ran", "failed", "skipped"]


# Actions


class _CommandAction(TypedDict):
    kind: Literal["command"]
    command: str


class CommandAction(_CommandAction, total=False):
    shell: Shell
    cwd: str


class _UrlAction(TypedDict):
    kind: Literal["url"]
    url: str


class UrlAction(_UrlAction, total=False):
    resolved: list[str]


class _FileAction(TypedDict):
    kind: Literal["file"]
    operation: FileOperation
    path: str


class FileAction(_FileAction, total=False):
    cwd: str
    real_path: str
    mode: str | int
    content: str
    replaces: str


class ToolAnnotations(TypedDict, total=False):
    readOnlyHint: bool
    destructiveHint: bool


class _ToolAction(TypedDict):
    kind: Literal["tool"]
    server: str
    name: str


class ToolAction(_ToolAction, total=False):
    arguments: Any
    annotations: ToolAnnotations


class _Mount(TypedDict):
    source: str


class Mount(_Mount, total=False):
    target: str
    read_only: bool


class _ContainerAction(TypedDict):
    kind: Literal["container"]
    image: str


class ContainerAction(_ContainerAction, total=False):
    mounts: list[str | Mount]
    flags: list[str]


class MessageAction(TypedDict):
    kind: Literal["message"]
    platform: str
    user_id: str | int


Action = CommandAction | UrlAction | FileAction | ToolAction | ContainerAction | MessageAction


# Verdicts


class _RuleRef(TypedDict):
    id: str
    category: str
    source: str


class RuleRef(_RuleRef, total=False):
    pattern: str


class Would(TypedDict):
    verdict: Literal["ask", "deny"]
    rule: RuleRef


class _Clearance(TypedDict):
    by: Literal["backend", "mode", "yolo", "allowlist", "grant", "unattended", "monitor", "own_work"]


class Clearance(_Clearance, total=False):
    source: str
    pattern: str
    rule: str
    grant_id: str
    would: Literal["ask", "deny"]


class _Finding(TypedDict):
    rule: str
    category: str
    text: str
    reason: str
    verdict: Literal["ask", "deny"]
    destructive: bool
    source: str


class Finding(_Finding, total=False):
    pattern: str
    file: str
    line: int
    own_work: Literal[True]
    cleared: Clearance


class _Judgement(TypedDict):
    verdict: Verdict
    rule: RuleRef | None
    reason: str
    findings: list[Finding]
    policy_revision: int


class Judgement(_Judgement, total=False):
    advice: str
    would: Would


class ApprovalRef(TypedDict):
    id: str
    expires_at: str


class Review(TypedDict):
    model: str
    risk: Literal["low", "medium", "high", "unknown"]
    assessment: str


Note = dict[str, Any]
"""What a dry run remembers of a session. Pass it back as it came."""


class _BundleOffer(TypedDict):
    version: str


class BundleOffer(_BundleOffer, total=False):
    """For clients that decide offline. This one does not."""

    notes: list[Note]


class Decision(Judgement, total=False):
    id: str
    seq: int
    approval: ApprovalRef
    handed_to_host: Literal[True]
    review: Review
    offline: Literal[True]
    bundle: BundleOffer


class Step(TypedDict):
    step: Literal[
        "frozen",
        "backend",
        "hardline",
        "deny",
        "always_ask",
        "bypass",
        "allowlist",
        "ask",
        "unattended",
        "monitor",
        "own_work",
        "offline",
    ]
    outcome: Literal["continue", Verdict]
    detail: str


class Trace(TypedDict):
    commands: list[str]
    steps: list[Step]


class _Demand(TypedDict):
    rule: str
    count: int


class Demand(_Demand, total=False):
    by: list[str]
    choices: list[Choice]
    max_grant: int
    host_ask: bool


class _Evaluation(Judgement):
    trace: Trace


class Evaluation(_Evaluation, total=False):
    demands: list[Demand]
    notes: list[Note]
    offline: Literal[True]


# Requests


class RequestContext(TypedDict, total=False):
    workspace: str
    unsaved: list[str]
    absent: list[str]
    links: list[str]
    repository: str
    branch: str
    kube_context: str
    cloud_profile: str


class SentFile(TypedDict, total=False):
    content: str
    changed: bool


class _CallDetails(TypedDict, total=False):
    context: RequestContext
    call_id: str
    justification: str
    agent: str
    session: str
    requested_by: str
    env_type: EnvType


class RequestDetails(_CallDetails, total=False):
    files: dict[str, SentFile]
    unattended: bool
    yolo: bool


class _Request(RequestDetails):
    action: Action


class DecisionRequest(_Request, total=False):
    host_can_ask: bool


class EvaluationRequest(_Request, total=False):
    fleet: str
    labels: dict[str, str]
    owner: str
    at: str
    memory: list[Note]
    unattended_key: bool
    exhaustive: bool


# Approvals


class Actor(TypedDict):
    type: Literal["agent", "person", "operator", "system"]
    id: str
    key_id: str | None
    via: str


class _GivenAnswer(TypedDict):
    by: Actor
    choice: Choice
    at: str


class GivenAnswer(_GivenAnswer, total=False):
    comment: str


class Part(TypedDict):
    rule: str
    text: str


class CoveredPart(Part, total=False):
    cwd: str
    within: str
    remote: bool
    script: str
    kube_context: str
    cloud_profile: str
    any_content: bool


class CountedDemand(Demand):
    approved: int


class _Approval(_CallDetails):
    id: str
    status: ApprovalStatus
    action: Action
    decision_id: str
    fleet: str
    key_name: str
    reason: str
    findings: list[Finding]
    choices: list[Choice]
    covers: list[CoveredPart]
    required: int
    answers: list[GivenAnswer]
    session_idle: int
    created_at: str
    expires_at: str
    settled_at: str | None
    choice: Choice | None
    scope: Literal["exact", "rule"] | None
    comment: str | None
    answered_by: Actor | None


class Approval(_Approval, total=False):
    review: Review
    change: str
    change_truncated: Literal[True]
    uncovered: list[Part]
    demands: list[CountedDemand]
    cause: Literal["answer", "timeout", "freeze", "withdrawal", "key_revoked", "fleet_closed", "suspension"]
    grant_expires_at: str
    answered_with: str
    repeats: str


# Outcomes


class _OutcomeReport(TypedDict):
    status: ExecutionStatus


class OutcomeReport(_OutcomeReport, total=False):
    decision_id: str
    call_id: str
    session: str
    exit_code: int
    action: Action
    actions: list[Action]
    agent: str


class _Outcome(TypedDict):
    decision_id: str
    status: ExecutionStatus


class Outcome(_Outcome, total=False):
    exit_code: int


class Discrepancy(TypedDict):
    kind: Literal["ran_denied", "ran_unanswered", "ran_changed", "ran_unasked", "offline_differs"]
    decision_id: str | None


class OutcomeReceipt(TypedDict):
    outcomes: list[Outcome]
    discrepancies: list[Discrepancy]


# Others


class _Redaction(TypedDict):
    value: Any


class Redaction(_Redaction, total=False):
    enabled: Literal[False]


class ShortLivedKey(TypedDict):
    key: str
    expires_at: str
    expires_in: int


class _FieldError(TypedDict):
    path: str
    message: str


class FieldError(_FieldError, total=False):
    line: int | None


class _ProblemDocument(TypedDict):
    type: str
    title: str
    status: int
    detail: str


class ProblemDocument(_ProblemDocument, total=False):
    errors: list[FieldError]
