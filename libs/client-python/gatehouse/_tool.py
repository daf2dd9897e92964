"""Makes the call of a tool's function into a request, and asks."""

import inspect
from collections.abc import Callable, Collection
from typing import Any, Literal, TypedDict, cast

from ._actions import ActionMapping, Arguments
from ._arguments import is_instance_of, to_json
from ._errors import ActionRefused, reason_of
from ._guard import Guard, OnAsk, Permit, failing_closed
from .types import Action, DecisionRequest, RequestDetails

OnRefusal = Literal["raise", "return"]


class ToolOptions(TypedDict, total=False):
    server: str
    name: str
    action: Callable[[Arguments], Action]
    omit: Collection[str]
    session: str | Callable[[Arguments], str | None] | None
    call_id: Callable[[Arguments], str | None]
    details: RequestDetails | Callable[[Arguments], RequestDetails]
    wait: float | None
    on_ask: OnAsk | None


class Tool:
    def __init__(self, function: Callable[..., Any], on_refusal: OnRefusal, options: ToolOptions) -> None:
        if not (inspect.isfunction(function) or inspect.ismethod(function)):
            raise TypeError(
                f"Only a function or a method can be guarded, not a {type(function).__name__}. "
                "Put this decorator directly above `def`, under any other."
            )
        if on_refusal not in ("raise", "return"):
            raise ValueError(f'on_refusal must be "raise" or "return", not {on_refusal!r}.')
        for option in options.keys() - ToolOptions.__optional_keys__:
            raise TypeError(f'The decorator has no option "{option}".')
        self.function = function
        self._on_refusal = on_refusal
        self._options = options
        self._name = options.get("name") or function.__name__
        self._signature = inspect.signature(function)
        omit, action = options.get("omit", ()), options.get("action")
        self._omitted = {omit} if isinstance(omit, str) else set(omit)
        parameters = list(self._signature.parameters)
        mapped = action.parameters if isinstance(action, ActionMapping) else ()
        for name in (*self._omitted, *mapped):
            if name is not None and name not in parameters:
                raise TypeError(f'{function.__name__} has no parameter "{name}". It has: {", ".join(parameters)}.')
        scope = function.__qualname__.rpartition(".")[0]
        if scope and not scope.endswith("<locals>"):  # A method.
            self._omitted.update(name for name in parameters[:1] if name in ("self", "cls"))

    async def begin(self, guard: Guard, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Permit | str:
        """A permit, or the text to return in place of the function's result."""
        call = self._signature.bind(*args, **kwargs)
        try:
            with failing_closed():
                request = self._request(call)
            return await guard.begin(request, None, self._options.get("wait"), self._options.get("on_ask"))
        except ActionRefused as refusal:
            if self._on_refusal == "raise":
                raise
            # A reason alone, such as "Deletes ./old.", would read as the tool's result.
            if refusal.kind == "failed":
                return f"Gatehouse could not check this action, so it is blocked. {refusal}"
            return f"Gatehouse blocked this action. {refusal}"

    def _request(self, call: inspect.BoundArguments) -> DecisionRequest:
        options, passed = self._options, set(call.arguments)
        call.apply_defaults()
        arguments = call.arguments

        def given(option: Any) -> Any:
            return option(arguments) if callable(option) else option

        contexts = [value for value in arguments.values() if _is_sdk_context(value)]
        fields = [
            *({"call_id": getattr(context, "tool_call_id", None), "session": _thread(context)} for context in contexts),
            given(options.get("details")) or {},
            {"session": given(options.get("session")), "call_id": given(options.get("call_id"))},
            {"action": options["action"](arguments) if "action" in options else self._tool_action(arguments, passed)},
        ]
        return cast(DecisionRequest, {name: value for part in fields for name, value in part.items() if value})

    def _tool_action(self, arguments: Arguments, passed: set[str]) -> Action:
        shown: dict[str, object] = {}
        for parameter, value in arguments.items():
            if parameter in self._omitted or _is_sdk_context(value):
                continue
            # Spread, so that a condition reads `arguments.amount` however the function takes it.
            is_spread = self._signature.parameters[parameter].kind is inspect.Parameter.VAR_KEYWORD
            for name, item in value.items() if is_spread else [(parameter, value)]:
                try:
                    if name in shown:
                        raise TypeError("it is given twice")
                    shown[name] = to_json(item)
                except (TypeError, RecursionError) as error:
                    # A default that is no data, such as a sentinel, is not the caller's choice.
                    if parameter in passed:
                        raise TypeError(
                            f'The argument "{name}" of {self._name} cannot be shown to the policy: {reason_of(error)}. '
                            "If the model does not choose it, list it in the decorator's `omit`."
                        ) from None
        return {"kind": "tool", "server": self._options.get("server", "app"), "name": self._name, "arguments": shown}


def _is_sdk_context(value: object) -> bool:
    """The OpenAI Agents SDK or LangChain passed it, not the model. It holds the whole conversation."""
    return is_instance_of(value, "agents", "RunContextWrapper") or is_instance_of(value, "langgraph", "ToolRuntime")


def _thread(context: object) -> str | None:
    """LangChain's name for a session."""
    thread = getattr(context, "config", {}).get("configurable", {}).get("thread_id")
    return None if thread is None else str(thread)
