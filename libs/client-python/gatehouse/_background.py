"""One event loop, on a thread of its own, does the I/O of every client.

So the protocol is written once, no caller's loop is blocked, and what clients keep between calls needs no locks.
A report or a withdrawal also outlives the task, and the loop, that caused it.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent import futures
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, ParamSpec, Protocol, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


class _DaemonThreads(futures.ThreadPoolExecutor):
    """A thread for each call, such as a DNS look-up.

    In a real pool a few slow calls delay all others and the program's exit, and none starts once `main` has returned.
    """

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(function(*args, **kwargs))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=run, name="gatehouse-call", daemon=True).start()
        return future


class _Background:
    def __init__(self) -> None:
        # A forked child keeps its parent's loop too, since closing that would disturb the sockets that they share.
        self._loops: list[asyncio.AbstractEventLoop] = []
        self.reset()

    def reset(self) -> None:
        # Reentrant, since the garbage collector may close a guarded generator at any point.
        self._lock = threading.RLock()
        self._has_loop = False
        self._unfinished: set[Future[Any]] = set()
        self._is_delaying_exit = False

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop())

    def finish(self, work: Coroutine[Any, Any, T]) -> Future[T | None]:
        """As `submit`, but the program does not exit before `work` has ended."""
        if sys.is_finalizing():  # No other thread will run again.
            work.close()
            dropped: Future[T | None] = Future()
            dropped.set_result(None)
            return dropped
        future = cast(Future[T | None], self.submit(work))
        with self._lock:
            self._unfinished.add(future)
            if not self._is_delaying_exit:
                # Not `atexit`, which a child of `multiprocessing` skips.
                with suppress(RuntimeError):  # Python 3.12 starts no thread from an exit handler.
                    threading.Thread(target=self._delay_exit, name="gatehouse-reports", daemon=False).start()
                    self._is_delaying_exit = True
        return future

    async def flush(self) -> None:
        """Waits for all that has been given to `finish` so far."""
        with self._lock:
            unfinished = list(self._unfinished)
        await asyncio.gather(*map(suspend, unfinished), return_exceptions=True)

    def _delay_exit(self) -> None:
        done: set[Future[Any]] = set()
        while True:
            with self._lock:
                self._unfinished -= done
                unfinished = list(self._unfinished)
                self._is_delaying_exit = bool(unfinished)
            if not unfinished:
                return
            done = futures.wait(unfinished).done

    def _loop(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if not self._has_loop:
                loop = asyncio.new_event_loop()
                loop.set_default_executor(_DaemonThreads())
                threading.Thread(target=loop.run_forever, name="gatehouse", daemon=True).start()
                self._loops.append(loop)
                self._has_loop = True
            return self._loops[-1]


background = _Background()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=background.reset)


class Waiter(Protocol):
    """How a caller waits for the background loop. It is all that differs between the two clients."""

    async def __call__(self, future: Future[T], /) -> T: ...


async def block(future: Future[T]) -> T:
    return future.result()


async def suspend(future: Future[T]) -> T:
    """Unlike `asyncio.wrap_future`, it leaves `future` running if the caller is cancelled, as `block` does."""
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def wake(_: object) -> None:
        with suppress(RuntimeError):  # The caller has left, and closed its loop.
            loop.call_soon_threadsafe(done.set)

    future.add_done_callback(wake)
    await done.wait()
    return future.result()


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine that waits only with `block`, and so needs no loop."""
    try:
        work.send(None)
    except StopIteration as stop:
        return cast(T, stop.value)
    work.close()
    raise TypeError("A callback of a synchronous call cannot await. Give a plain function.")


async def within(seconds: float, work: Awaitable[T]) -> T:
    """Raises `TimeoutError`. Before Python 3.12, `asyncio.wait_for` can lose a cancellation."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.wait([task], timeout=seconds)
        if not task.done():
            raise TimeoutError("it did not answer in time")
        return task.result()
    finally:
        task.cancel()
