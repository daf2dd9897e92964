"""Tasks, interruptions, forks and the program's exit."""

import asyncio
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

from gatehouse import AsyncClient

from .support import ALLOWED, ASKED, Case, Tenant, command, eventually, forward


class Concurrency(Case):
    def setUp(self):
        self.tenant = Tenant()

    def run_async(self, test, **options):
        async def main():
            async with AsyncClient(**{"url": self.tenant.url, "key": self.tenant.key, **options}) as client:
                await test(client)

        asyncio.run(main())

    def test_hundreds_of_waiting_calls_delay_no_other_and_are_withdrawn_when_cancelled(self):
        async def test(client):
            # The caller's executor is of no use to the client.
            executor = ThreadPoolExecutor(1)
            executor.shutdown()
            asyncio.get_running_loop().set_default_executor(executor)
            asked = asyncio.Queue()
            waiting = [asyncio.create_task(client.guard(command(f"rm -r {n}"), on_ask=asked.put)) for n in range(200)]
            first, *_ = [await asked.get() for _ in waiting]
            self.assertEqual((await client.guard(ALLOWED)).decision["verdict"], "allow")
            self.assertLess(threading.active_count(), 10)
            self.tenant.answer(first["approval"], "once")
            done, pending = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
            self.assertEqual(done.pop().result().decision, first)
            for task in pending:
                task.cancel()
            await asyncio.wait(pending)
            self.assertTrue(all(task.cancelled() for task in pending))

        self.run_async(test)
        self.assertEqual(len(self.tenant.approvals("withdrawn")), 199)

    def test_a_call_that_is_cancelled_before_its_verdict_leaves_no_approval(self):
        cancelled = threading.Event()
        slow = self.stub(lambda handler: cancelled.wait() and forward(handler))

        async def test(client):
            with self.assertRaises(asyncio.TimeoutError):
                await asyncio.wait_for(client.guard(ASKED), 0.05)
            cancelled.set()

        self.run_async(test, url=slow.url)
        self.assertEqual(len(self.tenant.approvals("withdrawn")), 1)

    def test_a_slow_look_up_blocks_neither_the_loop_nor_other_calls(self):
        started, release = threading.Event(), threading.Event()

        def resolve(_):
            started.set()
            release.wait()
            return ["10.0.0.7"]

        async def test(client):
            fetching = asyncio.create_task(client.decide({"action": {"kind": "url", "url": "https://docs.example/"}}))
            await asyncio.to_thread(started.wait)
            allowed = await client.decide(ALLOWED)
            receipt = await client.report({"decision_id": allowed["id"], "status": "ran"})
            self.assertEqual(receipt["outcomes"][0]["status"], "ran")
            release.set()
            self.assertEqual((await fetching)["verdict"], "deny")

        self.run_async(test, resolve=resolve)

    def test_ctrl_c_withdraws_the_approval(self):
        for call in "Client().guard(REQUEST)", "asyncio.run(AsyncClient().guard(REQUEST))":
            source = f"import asyncio; from gatehouse import *; {call.replace('REQUEST', repr(ASKED))}"
            program = self.start_python(source, self.tenant)
            eventually(lambda: self.tenant.approvals("pending"))
            program.send_signal(signal.SIGINT)
            self.assertRegex(program.communicate()[1], "KeyboardInterrupt\n$")
            self.assertEqual(self.tenant.approvals("pending"), [])

    def test_a_report_outlives_its_loop_a_forked_child_and_the_main_thread(self):
        source = """
            import asyncio, multiprocessing, threading, warnings
            from gatehouse import Client

            warnings.simplefilter("ignore", DeprecationWarning)  # Of a fork beside threads.
            client = Client()
            plain = client.tool(lambda: None)

            @client.tool
            async def awaited(): ...

            @client.tool
            def unfinished(): yield

            asyncio.run(awaited())
            child = multiprocessing.get_context("fork").Process(target=plain)
            child.start()
            child.join()
            plain()
            left = unfinished()
            next(left)
            threading.Thread(target=lambda: threading.main_thread().join() or plain()).start()
        """
        self.assertEqual(self.start_python(source, self.tenant).communicate(), ("", ""))
        self.assertEqual(self.tenant.outcomes(), ["ran", "ran", "ran", None, "ran"])
