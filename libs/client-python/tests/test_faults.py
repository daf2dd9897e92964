"""A server that is broken, slow or from the future. Both clients share this code, so one of them is enough."""

import socket
import threading
import time
from unittest import mock

from gatehouse import GatehouseError

from .support import ALLOWED, Case, allow, eventually, hang_up, respond, silence

ask = respond(
    200, {"verdict": "ask", "reason": "Risky.", "approval": {"id": "a1", "expires_at": "2000-01-01T00:00:00Z"}}
)


def status(value, **more):
    return respond(200, {"status": value, **more})


def raw(content):
    def answer(handler):
        handler.wfile.write(content)
        hang_up(handler)

    return answer


def trickle(start):
    def answer(handler):
        handler.wfile.write(start)
        while True:
            handler.wfile.write(b" ")
            time.sleep(0.01)

    return answer


def fetching(url):
    return {"action": {"kind": "url", "url": url}}


class Faults(Case):
    def setUp(self):
        self.use(mock.patch("gatehouse._http._FIRST_PAUSE", 0.001))
        self.use(mock.patch("gatehouse._api._SHORTEST_POLL", 0.001))

    def serving(self, *answers, **options):
        server = self.stub(*answers)
        return self.connect(server, **options), server.seen

    def test_retries_under_one_idempotency_key_and_gives_the_next_decision_another(self):
        client, seen = self.serving(hang_up, respond(503), allow)
        self.assertEqual(client.decide(ALLOWED)["verdict"], "allow")
        client.decide(ALLOWED)
        keys = [request.headers["idempotency-key"] for request in seen]
        self.assertEqual([keys.index(key) for key in keys], [0, 0, 0, 3])

    def test_waits_as_long_as_retry_after_says(self):
        client, _ = self.serving(respond(429, "", {"retry-after": "2"}), allow)
        with mock.patch("asyncio.sleep") as sleep:
            client.guard(ALLOWED)
        self.assertAlmostEqual(sleep.call_args.args[0], 2, delta=0.01)

    def test_fails_closed(self):
        for answer, why, tries in [
            (respond(401, {"detail": "No such key."}), "No such key.", 1),
            (respond(429, "", {"retry-after": "60"}), "429", 1),
            (respond(408, [], {"retry-after": "soon"}), "408", 3),
            (respond(500, {"verdict": "allow"}), "500", 3),
            (respond(307, "", {"location": "/elsewhere"}), "307", 1),
            (respond(200, "<html>"), "did not answer with JSON", 3),
            (respond(200, None), "did not answer with a verdict", 1),
            (respond(204), "did not answer with a verdict", 1),
            (respond(200, {"verdict": "ask"}), "names no approval", 1),
            (raw(b"SSH-2.0\r\n\r\n"), "not HTTP", 3),
            (raw(b'HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{"verdict":"allow"}'), "closed the connection", 3),
            (raw(b"HTTP/1.1 200 OK\r\ncontent-length: 9999999999\r\n\r\n"), "over 64 MB", 3),
        ]:
            with self.subTest(why):
                client, seen = self.serving(answer)
                with self.refused("failed", why):
                    client.guard(ALLOWED)
                self.assertEqual(len(seen), tries)

    def test_refuses_while_the_server_is_down(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            client, _ = self.serving(allow, url=f"http://127.0.0.1:{unused.getsockname()[1]}")
            with self.refused("failed", "^Cannot reach Gatehouse at http://127.0.0.1"):
                client.guard(ALLOWED)

    def test_has_one_deadline_for_the_whole_call(self):
        for answer in silence, trickle(b"HTTP/1.1 200 OK\r\nx:"), trickle(b"HTTP/1.1 200 OK\r\n\r\n"):
            client, seen = self.serving(answer, timeout=0.2)
            with self.assertRaisesRegex(GatehouseError, "did not answer in time"):
                client.decide(ALLOWED)
            self.assertLess(len(seen), 2)

    def test_reads_an_answer_however_it_is_framed(self):
        chunks = b'b;x=1\r\n{"verdict":\r\n8\r\n"allow"}\r\n0\r\nx: y\r\n\r\n'
        for content in [
            b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks,
            b'HTTP/1.0 200 OK\r\n\r\n{"verdict":"allow"}',
        ]:
            self.assertEqual(self.serving(raw(content))[0].decide(ALLOWED), {"verdict": "allow"})

    def test_keeps_a_connection_and_replaces_one_that_the_server_has_closed(self):
        client, seen = self.serving(allow, hang_up, allow, retries=0)
        client.guard(ALLOWED)
        client.guard(ALLOWED)
        self.assertEqual([request.by == seen[0].by for request in seen], [True, True, False])

    def test_takes_no_verdict_from_bytes_that_nobody_asked_for(self):
        twice = b'HTTP/1.1 200 OK\r\ncontent-length: 19\r\n\r\n{"verdict":"allow"}' * 2
        client, _ = self.serving(lambda handler: handler.wfile.write(twice), respond(200, {"verdict": "deny"}))
        self.assertEqual([client.decide(ALLOWED)["verdict"] for _ in range(2)], ["allow", "deny"])

    def test_sends_no_header_with_a_line_break(self):
        client, seen = self.serving(allow)
        with self.refused("failed", "Idempotency-Key holds a line break"):
            client.guard(ALLOWED, idempotency_key="a\r\nx: y")
        self.assertEqual(seen, [])

    def test_takes_a_verdict_that_it_does_not_know_for_deny(self):
        client, _ = self.serving(respond(200, {"verdict": "audit"}))
        self.assertEqual(client.evaluate(ALLOWED)["verdict"], "deny")
        with self.refused("denied", 'does not know the verdict "audit"'):
            client.guard(ALLOWED)

    def test_ends_a_refusal_with_the_advice(self):
        decision = {"reason": "Risky.", "advice": "Use a lease.", "approval": {"id": "a1"}}
        client, _ = self.serving(status("denied", comment="not now"))
        with self.refused("denied", r"^Risky\. Advice: Use a lease\.$"):
            client.enforce({**decision, "verdict": "deny"})
        with self.refused("rejected", r"no: not now\. Advice: Use a lease\.$"):
            client.enforce({**decision, "verdict": "ask"})

    def test_waits_through_a_short_outage_whatever_its_own_clock_says(self):
        client, _ = self.serving(ask, status("pending"), hang_up, hang_up, respond(503), status("approved"))
        self.assertEqual(client.guard(ALLOWED).approval["status"], "approved")

    def test_refuses_when_the_wait_ends_otherwise(self):
        self.use(mock.patch("gatehouse._api._LONGEST_OUTAGE", 0.05))
        for answer, kind, why in [
            (status("expired"), "expired", "^Risky. Nobody approved it in time.$"),
            (status("of a later version"), "rejected", "The approver said no."),
            (respond(200, ["approved"]), "failed", "did not answer with an approval"),
            (respond(404, {"detail": "Gone."}), "failed", "Gone."),
            (respond(503), "failed", "503"),
        ]:
            with self.subTest(why), self.refused(kind, why):
                self.serving(ask, answer)[0].guard(ALLOWED)

    def test_a_report_is_retried_and_never_raises(self):
        report = {"decision_id": "d1", "status": "ran"}
        client, _ = self.serving(*[respond(503)] * 4, respond(200, {"outcomes": []}), respond(404))
        self.assertEqual(client.report(report).result(), {"outcomes": []})
        self.assertIsNone(client.report(report).result())

    def test_perform_does_not_wait_for_its_report(self):
        release = threading.Event()
        client, seen = self.serving(allow, lambda handler: release.wait() and allow(handler))
        with mock.patch("gatehouse._api._REPORT_TIME", 600):
            with client.perform(ALLOWED):
                pass
            eventually(lambda: len(seen) == 2)
        release.set()

    def test_sends_the_addresses_of_a_host_but_looks_up_no_name_that_is_denied(self):
        def by_name(handler):
            respond(200, {"verdict": "deny" if b"blocked" in handler.body else "allow"})(handler)

        resolve = mock.Mock(return_value=["192.0.2.9", "10.0.0.7", "10.0.0.7"])
        client, seen = self.serving(by_name, resolve=resolve)
        for url in "https://blocked.example/", "http://192.0.2.1/", "http://[2001:db8::1]/", "nonsense", "http://[":
            client.decide(fetching(url))
        resolve.assert_not_called()
        for url in "https://ann@DOCS.example:8443/", " https:/docs.example\\a", "https://%64ocs.example":
            client.decide({**fetching(url), "session": "s", "agent": "a"})
            resolve.assert_called_with("docs.example")
            self.assertEqual(seen[-2].body, {**fetching(url), "agent": "a"})
            self.assertEqual(seen[-1].body["action"]["resolved"], ["10.0.0.7", "192.0.2.9"])

    def test_gives_no_verdict_on_a_url_whose_addresses_it_could_not_check(self):
        self.use(mock.patch("socket.getaddrinfo", side_effect=socket.gaierror("Try again")))
        for why, resolve in ("Try again", True), ("more than 64", lambda _: [f"192.0.2.{at}" for at in range(65)]):
            client, seen = self.serving(allow, resolve=resolve)
            with self.refused("failed", rf"docs.example failed \({why}"):
                client.guard(fetching("https://docs.example/"))
            self.assertEqual([request.line for request in seen], ["POST /v1/evaluations HTTP/1.1"])
            self.assertIn(why, client.evaluate(fetching("https://docs.example/"))["reason"])

    def test_judges_by_name_alone_where_only_a_proxy_can_resolve(self):
        self.use(mock.patch("socket.getaddrinfo", side_effect=socket.gaierror("Try again")))
        self.set_variables(HTTPS_PROXY="http://proxy.example")
        client, _ = self.serving(allow, resolve=True)
        with self.assertLogs("gatehouse") as logs:
            client.guard(fetching("https://docs.example/"))
            client.guard(fetching("https://docs.example/"))
        self.assertEqual(len(logs.output), 1)
