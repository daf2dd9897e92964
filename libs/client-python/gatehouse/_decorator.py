"""Wraps a tool's function, of whatever kind, so that it runs only with a permit."""

import functools
import inspect
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine, Generator, Iterator
from contextlib import aclosing, suppress
from typing import Any, ParamSpec, Protocol, TypeVar, overload

from ._background import run_blocking
from ._guard import Guard
from ._tool import Tool

P = ParamSpec("P")
R = TypeVar("R")


class ReturningRefusals(Protocol):
    """A decorator after which a function may also return the text of a refusal."""

    @overload
    def __call__(
        self, function: Callable[P, Coroutine[Any, Any, R]], /
    ) -> Callable[P, Coroutine[Any, Any, R | str]]: ...
    @overload
    def __call__(self, function: Callable[P, AsyncIterator[R]], /) -> Callable[P, AsyncIterator[R | str]]: ...
    @overload
    def __call__(self, function: Callable[P, Iterator[R]], /) -> Callable[P, Iterator[R | str]]: ...
    @overload
    def __call__(self, function: Callable[P, R], /) -> Callable[P, R | str]: ...


def guard_tool(tool: Tool, blocking: Guard, suspending: Guard) -> Callable[..., Any]:
    """The wrapper is of the same kind as the function, since SDKs look at that to tell how to call it."""
    function = tool.function

    def plain(*args: Any, **kwargs: Any) -> Any:
        permit = run_blocking(tool.begin(blocking, args, kwargs))
        if isinstance(permit, str):
            return permit
        with blocking.reporting(permit):
            return function(*args, **kwargs)

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        permit = await tool.begin(suspending, args, kwargs)
        if isinstance(permit, str):
            return permit
        with suspending.reporting(permit):
            return await function(*args, **kwargs)

    def generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        permit = run_blocking(tool.begin(blocking, args, kwargs))
        if isinstance(permit, str):
            yield permit
            return None
        with blocking.reporting(permit):
            return (yield from function(*args, **kwargs))

    async def async_generator(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        permit = await tool.begin(suspending, args, kwargs)
        if isinstance(permit, str):
            yield permit
            return
        with suspending.reporting(permit), suppress(StopAsyncIteration):
            # There is no `yield from` for these.
            async with aclosing(function(*args, **kwargs)) as inner:
                step = inner.asend(None)
                while True:
                    item = await step
                    try:
                        step = inner.asend((yield item))
                    except GeneratorExit:
                        raise
                    except BaseException as error:
                        step = inner.athrow(error)

    kinds: dict[Callable[[Any], bool], Callable[..., Any]] = {
        inspect.iscoroutinefunction: coroutine,
        inspect.isgeneratorfunction: generator,
        inspect.isasyncgenfunction: async_generator,
    }
    wrapper = next((wrapper for is_kind, wrapper in kinds.items() if is_kind(function)), plain)
    return functools.wraps(function)(wrapper)
