"""The decorator, against the real server. No tool here does what its arguments say."""

import asyncio
import dataclasses
import datetime
import enum
import functools
import inspect
import io
import tempfile
import threading
import typing
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace
from uuid import UUID

from gatehouse import ActionRefused, as_command, as_file, as_url, use_session

from .support import Case, Tenant, allow

RULES = [
    {
        "id": "big",
        "match": {"tool": "app/*"},
        "when": "arguments.amount > 100",
        "verdict": "deny",
        "message": "Too much.",
    },
    {"id": "some", "match": {"tool": "billing/refund"}, "verdict": "ask"},
]


async def collect(items):
    return [item async for item in items]


class Guarding(Case):
    def setUp(self):
        self.tenant = Tenant()
        self.tenant.publish(rules=RULES)
        self.client = self.connect(self.tenant)

    def outcomes(self):
        self.client.close()
        return self.tenant.outcomes()

    def test_guards_every_kind_of_function(self):
        def plain(amount):
            return [1 / amount]

        async def coroutine(amount):
            return [1 / amount]

        def generator(amount):
            yield 1 / amount

        async def async_generator(amount):
            yield 1 / amount

        for function, finish in [
            (plain, lambda result: result),
            (coroutine, asyncio.run),
            (generator, list),
            (async_generator, lambda items: asyncio.run(collect(items))),
        ]:
            with self.subTest(function.__name__):
                raising, returning = self.client.tool(function), self.client.tool(on_refusal="return")(function)
                for is_kind in inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction:
                    self.assertEqual(is_kind(raising), is_kind(function))
                self.assertEqual(finish(raising(2)), [0.5])
                with self.assertRaises(ZeroDivisionError):
                    finish(returning(0))
                with self.refused("denied", "Too much."):
                    finish(raising(101))
                self.assertRegex("".join(finish(returning(101))), "^Gatehouse blocked this action. .*Too much.")
        self.assertEqual(self.outcomes(), ["ran", "failed", "skipped", "skipped"] * 4)

    def test_passes_values_and_errors_into_a_generator_and_closes_it(self):
        seen = []

        @self.client.tool
        async def echo(amount):
            try:
                seen.append((yield amount))
                yield
            except KeyError:
                yield "caught"
            finally:
                seen.append("closed")

        async def main():
            items = echo(1)
            seen.append(await anext(items))
            await items.asend("sent")
            seen.append(await items.athrow(KeyError()))
            await items.aclose()

        asyncio.run(main())
        self.assertEqual((seen, self.outcomes()), ([1, "sent", "caught", "closed"], ["ran"]))

    def test_waits_for_a_person(self):
        @self.client.tool(server="billing", name="refund", on_ask=self.tenant.answering("once"))
        def pay_back(order):
            return order

        self.assertEqual(pay_back("o-1"), "o-1")
        with self.refused("unanswered"):
            self.client.tool(server="billing", name="refund", wait=0)(lambda: self.fail("It ran."))()
        self.assertEqual((self.outcomes(), self.tenant.approvals("pending")), (["ran", "skipped"], []))

    def test_returns_only_its_own_refusal(self):
        @self.client.tool(on_refusal="return")
        def outer(amount):
            return self.client.tool(lambda amount: None)(amount + 100)

        self.assertRaises(ActionRefused, outer, 1)
        self.assertRegex(outer(threading.Lock()), "^Gatehouse could not check this action, so it is blocked. ")

    def test_judges_a_command_a_file_or_a_url(self):
        folder = Path(self.use(tempfile.TemporaryDirectory())).resolve()
        (folder / "notes").symlink_to(".env")
        run = self.client.tool(action=as_command("line", cwd="at", shell="bash"), wait=0)(lambda line, at=None: "ran")
        write = self.client.tool(action=as_file("write", "path", content="text"), wait=0)(lambda path, text: "ran")
        fetch = self.client.tool(action=as_url("address"))(lambda address: "ran")
        results = [run(["echo", "a; b"], folder), write(folder / "a.txt", b"hi"), fetch("https://docs.example/")]
        self.assertEqual(results, ["ran"] * 3)
        self.assertEqual(write("~$report.docx", ""), "ran")
        with self.refused("unanswered", "Deletes"):
            run("rm -r old")
        with self.refused("unanswered", r"\.env"):
            write(folder / "notes", None)
        with self.refused("denied"):
            fetch("http://10.0.0.7/")
        first = self.tenant.requests()[0]["action"]
        self.assertEqual(first, {"kind": "command", "command": "echo 'a; b'", "cwd": str(folder), "shell": "bash"})


class Requests(Case):
    def setUp(self):
        self.server = self.stub(allow)
        self.client = self.connect(self.server)

    def request(self):
        return [seen.body for seen in self.server.seen if "/decisions" in seen.line][-1]

    def test_keeps_what_a_schema_is_built_from(self):
        def refund(order: "Path", /, amount: typing.Annotated[int, "cents"] = 0, *, why: str | None = None) -> bool:
            """Pays back an order."""

        guarded = self.client.tool(refund)
        for read in inspect.signature, inspect.getdoc, typing.get_type_hints, lambda function: function.__name__:
            self.assertEqual(read(guarded), read(refund))
        self.assertRaisesRegex(TypeError, "order", guarded)

    def test_sends_defaults_and_extra_arguments_but_not_self(self):
        unset = object()

        class Shop:
            @self.client.tool(omit=["database"])
            def refund(self, order, *more, database, amount=5, note=unset, **rest): ...

            @classmethod
            @self.client.tool
            def close(cls): ...

        Shop().refund("o-1", 2, database=threading.Lock(), urgent=True)
        arguments = {"order": "o-1", "more": [2], "amount": 5, "urgent": True}
        self.assertEqual(
            self.request()["action"], {"kind": "tool", "server": "app", "name": "refund", "arguments": arguments}
        )
        Shop.close()
        self.assertEqual(self.request()["action"]["arguments"], {})
        self.client.tool(lambda cls: None)("economy")
        self.assertEqual(self.request()["action"]["arguments"], {"cls": "economy"})

    def test_shows_the_whole_of_an_argument_that_is_not_json(self):
        @dataclasses.dataclass
        class Order:
            amount: Decimal
            account: str = dataclasses.field(repr=False)

        tool = self.client.tool(lambda value: None)
        for value, shown in [
            (Order(Decimal("100.10"), "a-1"), {"amount": 100.1, "account": "a-1"}),
            (SimpleNamespace(paths={Path("/etc/hosts")}), {"paths": ["/etc/hosts"]}),
            (typing.NamedTuple("Point", [("x", int)])(1), {"x": 1}),
            (enum.Enum("Size", {"LARGE": "large"}).LARGE, "large"),
            (b"rm -r \xff", "rm -r \\xff"),
            ({1: datetime.date(2030, 1, 2), UUID(int=0): None}, {"1": "2030-01-02", str(UUID(int=0)): None}),
            (
                (2**53 + 1, float("nan"), Decimal("0.10000000000000000001")),
                [str(2**53 + 1), "nan", "0.10000000000000000001"],
            ),
        ]:
            tool(value)
            self.assertEqual(self.request()["action"]["arguments"], {"value": shown})

    def test_refuses_an_argument_that_it_cannot_show(self):
        cycle = []
        cycle.append(cycle)
        tool = self.client.tool(lambda value, /, **more: self.fail("It ran."))
        for value in object(), iter(["rm"]), io.StringIO("rm"), print, self.client, cycle, {1: "a", "1": "b"}:
            with (
                self.subTest(value),
                self.refused("failed", 'The argument "value" of <lambda> cannot be shown.*`omit`'),
            ):
                tool([value])
        with self.refused("failed", "given twice"):
            tool("rm", value="ls")
        self.assertEqual(self.server.seen, [])

    def test_passes_the_session_and_the_call_id(self):
        def labels():
            return [self.request().get(field) for field in ("session", "call_id", "agent")]

        with use_session("s-1"):
            self.client.tool(details={"agent": "clerk"})(lambda: None)()
            self.assertEqual(labels(), ["s-1", None, "clerk"])
            self.client.tool(session="s-2", call_id=lambda arguments: arguments["id"])(lambda id: None)("c-1")
            self.assertEqual(labels(), ["s-2", "c-1", None])

    def test_reads_an_sdks_context_and_does_not_send_it(self):
        runtime = type("ToolRuntime", (SimpleNamespace,), {"__module__": "langgraph.prebuilt"})
        self.client.tool(lambda at: None)(runtime(tool_call_id="c-1", config={"configurable": {"thread_id": 7}}))
        request = self.request()
        self.assertEqual((request["call_id"], request["session"], request["action"]["arguments"]), ("c-1", "7", {}))

    def test_names_a_mistake_when_the_function_is_decorated(self):
        def run(line): ...

        for options, target, why in [
            ({}, staticmethod(run), "not a staticmethod. Put this decorator directly above `def`"),
            ({}, functools.partial(run, "ls"), "not a partial"),
            ({"action": as_command("command")}, run, 'run has no parameter "command". It has: line.'),
            ({"omit": "context"}, run, 'no parameter "context"'),
            ({"sever": "shop"}, run, 'no option "sever"'),
            ({"on_refusal": "ignore"}, run, 'must be "raise" or "return"'),
        ]:
            with self.subTest(why), self.assertRaisesRegex((TypeError, ValueError), why):
                self.client.tool(**options)(target)
