"""Both clients, against the real server."""

import pickle
import traceback
from concurrent.futures import ThreadPoolExecutor

from gatehouse import Client, GatehouseError, use_session

from .support import ALLOWED, ASKED, DENIED, Awaited, Case, Tenant, command, eventually


class Synchronous(Case):
    def setUp(self):
        self.tenant = Tenant()
        self.client = self.connect(self.tenant)

    def test_goes_ahead_on_allow_or_approval(self):
        self.assertIsNone(self.client.guard(command("echo 'naïve ☃'")).approval)
        self.assertEqual(self.tenant.requests()[0]["action"]["command"], "echo 'naïve ☃'")
        permit = self.client.guard(ASKED, on_ask=self.tenant.answering("once"))
        self.assertEqual((permit.decision["verdict"], permit.approval["status"]), ("ask", "approved"))

    def test_refuses_everything_else(self):
        with self.refused("denied", "helm uninstall") as caught:
            self.client.guard(DENIED)
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).decision["verdict"], "deny")
        with self.refused("rejected", "ann said no: Not today."):
            self.client.guard(ASKED, on_ask=self.tenant.answering("deny", comment="Not today."))
        withdraw = getattr(self.client, "client", self.client).withdraw
        with self.refused("withdrawn", "The request was withdrawn."):
            self.client.guard(ASKED, on_ask=lambda decision: withdraw(decision["approval"]["id"]))
        with self.refused("failed", "action") as caught:
            self.client.guard({"action": {"type": "url"}})
        self.assertEqual(caught.exception.__cause__.status, 400)
        with self.refused("failed", "The request is not JSON"):
            self.client.guard(command({"ls"}))

    def test_resumes_a_wait_that_ended(self):
        with self.refused("unanswered", "nobody has answered") as caught:
            self.client.guard(ASKED, wait=0.05)
        permit = self.client.enforce(caught.exception.decision, on_ask=self.tenant.answering("once"))
        self.assertEqual(permit.approval["answered_by"]["id"], "ann")

    def test_withdraws_when_told_to_or_when_on_ask_raises(self):
        with self.refused("unanswered"):
            self.client.guard(ASKED, wait=0, withdraw=True)
        eventually(lambda: self.tenant.approvals("withdrawn"))
        with self.assertRaises(ZeroDivisionError):
            self.client.guard(ASKED, on_ask=lambda _: 1 / 0)
        eventually(lambda: len(self.tenant.approvals("withdrawn")) == 2)

    def test_logs_a_decision_once_for_one_idempotency_key_and_a_dry_run_never(self):
        first, again = (self.client.decide(ASKED, idempotency_key="step-1") for _ in range(2))
        self.assertEqual(first["id"], again["id"])
        self.assertEqual(self.client.evaluate(DENIED)["trace"]["commands"], ["helm uninstall billing"])
        self.assertEqual(len(self.tenant.requests()), 1)

    def test_perform_reports_each_outcome(self):
        with self.client.perform(ALLOWED) as permit:
            self.assertEqual(permit.decision["verdict"], "allow")
        with self.assertRaises(KeyError), self.client.perform(ALLOWED):
            raise KeyError
        for request, kind in (DENIED, "denied"), (ASKED, "unanswered"):
            with self.refused(kind), self.client.perform(request, wait=0):
                self.fail("It ran.")
        self.client.close()
        self.assertEqual(self.tenant.outcomes(), ["ran", "failed", "skipped", "skipped"])
        self.assertEqual(self.tenant.approvals("pending"), [])

    def test_sends_a_report(self):
        denied = self.client.decide(DENIED)["id"]
        receipt = self.client.send_report({"decision_id": denied, "status": "ran"})
        self.assertEqual(receipt["discrepancies"], [{"kind": "ran_denied", "decision_id": denied}])

    def test_names_and_ends_a_session(self):
        with use_session("build 12/a?"):
            self.client.decide(ASKED)
            self.client.decide({**ASKED, "session": "other"})
        self.client.end_session("build 12/a?")
        self.assertEqual([approval["session"] for approval in self.tenant.approvals("pending")], ["other"])

    def test_redacts(self):
        masked = self.client.redact({"log": ["password=hunter2hunter2"]})
        self.assertEqual(masked["value"], {"log": ["password=****"]})

    def test_denies_a_name_that_leads_to_a_private_address(self):
        client = self.connect(self.tenant, resolve=lambda _: ["10.0.0.7"])
        with self.refused("denied", "10.0.0.7"):
            client.guard({"action": {"kind": "url", "url": "https://docs.example/"}})

    def test_is_shared_by_threads(self):
        with ThreadPoolExecutor(8) as pool:
            verdicts = pool.map(lambda request: self.client.decide(request)["verdict"], [ALLOWED, DENIED] * 16)
        self.assertEqual(list(verdicts), ["allow", "deny"] * 16)


class Asynchronous(Synchronous):
    kind = Awaited


class Settings(Case):
    def test_come_from_the_environment_and_name_the_agent_in_the_inventory(self):
        tenant = Tenant()
        self.set_variables(GATEHOUSE_URL=f" {tenant.url}/\r\n", GATEHOUSE_KEY=f"{tenant.key}\r\n")
        with Client() as client:
            client.guard(ALLOWED)
        eventually(lambda: any(agent["host"] == "python" for agent in tenant.admin("GET", "/v1/agents")["items"]))

    def test_that_are_wrong_are_named_and_never_quoted(self):
        url = "https://gatehouse.example"
        for options, why in [
            ({"key": "s3cret"}, "Set GATEHOUSE_URL"),
            ({"url": url}, "Set GATEHOUSE_KEY"),
            ({"url": url, "key": "s3cret\nmore"}, "line break"),
            ({"url": "s3cret", "key": url}, "must look like"),
            ({"url": "https://ann:s3cret@gatehouse.example", "key": "any"}, "no password"),
            ({"url": "https://gatehouse.example:s3cret", "key": "any"}, "must look like"),
        ]:
            with self.subTest(why), self.assertRaisesRegex(ValueError, why) as caught:
                Client(**options)
            self.assertNotIn("s3cret", "".join(traceback.format_exception(caught.exception)))

    def test_the_key_is_not_among_the_variables_that_an_error_reporter_prints(self):
        tenant = Tenant()
        tenant.key = tenant.key[:-4] + "0000"
        for server in tenant, self.stub(lambda handler: handler.wfile.write(b"?\r\n\r\n")):
            client = self.connect(server, key=tenant.key, retries=0)
            try:
                client.decide(ALLOWED)
                self.fail("It got a verdict.")
            except GatehouseError as error:
                printed = "".join(traceback.TracebackException.from_exception(error, capture_locals=True).format())
            self.assertIn("'Authorization': '****'", printed)
            self.assertNotIn(tenant.key, printed + repr(client))
