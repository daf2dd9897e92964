"""The real server that `npm test` starts, and a stub in the place of a broken one."""

import asyncio
import inspect
import json
import os
import subprocess
import sys
import threading
import time
import unittest
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from unittest import mock
from urllib.request import ProxyHandler, Request, build_opener

from gatehouse import ActionRefused, AsyncClient, Client


def api(key, method, route, body=None):
    headers = {"Authorization": f"Bearer {key}", **({"Content-Type": "application/json"} if body else {})}
    request = Request(os.environ["TEST_URL"] + route, body and json.dumps(body).encode(), headers, method=method)
    with build_opener(ProxyHandler({})).open(request) as response:
        return json.loads(response.read() or "null")


def eventually(probe):
    deadline = time.monotonic() + 45
    while not (found := probe()):
        assert time.monotonic() < deadline, "Still not true after 45 s."
        time.sleep(0.02)
    return found


def command(line, **more):
    return {"action": {"kind": "command", "command": line}, **more}


ALLOWED, ASKED, DENIED = command("ls"), command("rm -r old"), command("helm uninstall billing")


class Tenant:
    def __init__(self):
        made = api(os.environ["TEST_OPERATOR_KEY"], "POST", "/v1/tenants", {"name": "acme"})
        self.url, self.id, self.admin_key = os.environ["TEST_URL"], made["id"], made["admin_key"]
        self.key = self.admin("POST", "/v1/keys", {"name": "builder", "role": "agent"})["key"]
        self.ann = self.admin("POST", "/v1/keys", {"name": "ann", "role": "approver"})["key"]
        self.publish(approvals={"deny": ["helm uninstall *"]})

    def admin(self, method, route, body=None):
        return api(self.admin_key, method, route, body)

    def publish(self, **policy):
        self.admin("PUT", "/v1/policy", {"source": json.dumps(policy)})

    def approvals(self, status):
        return self.admin("GET", f"/v1/approvals?status={status}&limit=1000")["items"]

    def answering(self, choice, **more):
        """For `on_ask`."""
        return lambda decision: self.answer(decision["approval"], choice, **more)

    def answer(self, approval, choice, **more):
        api(self.ann, "POST", f"/v1/approvals/{approval['id']}/answer", {"choice": choice, **more})

    def requests(self):
        return [event["data"]["request"] for event in self.admin("GET", "/v1/events?type=decision.made")["items"]]

    def outcomes(self):
        """Oldest first, with None for a decision that has no report."""
        items = reversed(self.admin("GET", "/v1/decisions")["items"])
        return [item["execution"] and item["execution"]["status"] for item in items]


class Awaited:
    """Lets one test drive either client."""

    def __init__(self, **options):
        self.client = AsyncClient(**options)

    def __getattr__(self, name):
        method = getattr(self.client, name)
        return (lambda *a, **k: asyncio.run(method(*a, **k))) if inspect.iscoroutinefunction(method) else method

    @contextmanager
    def perform(self, *args, **options):
        loop, block = asyncio.new_event_loop(), self.client.perform(*args, **options)
        try:
            permit = loop.run_until_complete(block.__aenter__())
            try:
                yield permit
            finally:
                loop.run_until_complete(block.__aexit__(*sys.exc_info()))
        finally:
            loop.close()


class Case(unittest.TestCase):
    kind = Client
    maxDiff = None

    def connect(self, server, **options):
        client = self.kind(**{"url": server.url, "key": server.key, "resolve": False, **options})
        self.addCleanup(client.close)
        return client

    def use(self, manager):
        self.addCleanup(manager.__exit__, None, None, None)
        return manager.__enter__()

    def set_variables(self, **variables):
        self.use(mock.patch.dict(os.environ, variables))

    @contextmanager
    def refused(self, kind, why=""):
        with self.assertRaisesRegex(ActionRefused, why) as caught:
            yield caught
        self.assertEqual(caught.exception.kind, kind, str(caught.exception))

    def start_python(self, source, tenant):
        env = {**os.environ, "GATEHOUSE_URL": tenant.url, "GATEHOUSE_KEY": tenant.key}
        arguments = [sys.executable, "-c", inspect.cleandoc(source)]
        program = self.use(subprocess.Popen(arguments, env=env, stdout=-1, stderr=-1, text=True))
        self.addCleanup(program.kill)
        return program

    def stub(self, *answers, tls=None):
        """An answer is a function of the request's handler. The last one repeats."""
        seen = []

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def answer(self):
                self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
                sent = json.loads(self.body or "null")
                seen.append(
                    SimpleNamespace(line=self.requestline, headers=self.headers, body=sent, by=self.client_address)
                )
                answers[min(len(seen), len(answers)) - 1](self)

            do_GET = do_POST = do_DELETE = do_CONNECT = answer  # noqa: N815

            def handle(self):
                with suppress(OSError):
                    super().handle()

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        port = server.server_address[1]
        return SimpleNamespace(url=f"http{'s' if tls else ''}://127.0.0.1:{port}", port=port, key="any-key", seen=seen)


def respond(status, body="", headers=()):
    content = (body if isinstance(body, str) else json.dumps(body)).encode()

    def answer(handler):
        handler.send_response(status)
        for name, value in {"content-length": len(content), **dict(headers)}.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(content)

    return answer


def forward(handler):
    """To the real server."""
    key = handler.headers.get("authorization", "").removeprefix("Bearer ")
    route = handler.path[handler.path.index("/v1/") :]
    respond(200, api(key, handler.command, route, json.loads(handler.body or "null")))(handler)


def hang_up(handler):
    handler.close_connection = True


def silence(handler):
    handler.rfile.read()


allow = respond(200, {"verdict": "allow", "id": "d1"})
