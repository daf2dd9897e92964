"""Workloads' keys from the real server, for tokens of the mock platform that `npm test` starts."""

import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from gatehouse import Workload

from .support import ALLOWED, Case, Tenant, allow, respond

RULE, TOKEN = json.loads(os.environ["TEST_WORKLOAD_RULE"]), os.environ["TEST_WORKLOAD_TOKEN"]


def issued(key):
    return respond(200, {"key": key, "expires_in": 300})


class Workloads(Case):
    def job(self, **variables):
        self.tenant = Tenant()
        self.tenant.admin("PUT", "/v1/identity", {"workloads": [RULE]})
        self.set_variables(GATEHOUSE_TENANT=self.tenant.id, **variables)
        return self.connect(self.tenant, key=None)

    def test_callers_share_one_exchange(self):
        client = self.job(GATEHOUSE_TOKEN=TOKEN)
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(client.guard, [ALLOWED] * 8))
        self.assertEqual(len(self.tenant.admin("GET", "/v1/events?type=workload.exchanged")["items"]), 1)

    def test_reads_the_token_from_a_file_each_time(self):
        path = Path(self.use(tempfile.TemporaryDirectory()), "token")
        client = self.job(GATEHOUSE_TOKEN_FILE=str(path))
        with self.refused("failed", "Cannot read GATEHOUSE_TOKEN_FILE .*No such file"):
            client.guard(ALLOWED)
        path.write_text("not-a-token")
        with self.refused("failed", f'token was refused by the tenant whose id is "{self.tenant.id}"'):
            client.guard(ALLOWED)
        path.write_text(f"\ufeff{TOKEN}\r\n", "utf-8")
        client.guard(ALLOWED)

    def test_asks_github_for_the_token(self):
        client = self.job()
        with self.refused("failed", "This workload has no token"):
            client.guard(ALLOWED)
        self.set_variables(
            ACTIONS_ID_TOKEN_REQUEST_URL=f"{RULE['issuer']}/token?v=1", ACTIONS_ID_TOKEN_REQUEST_TOKEN="x"
        )
        with self.refused("failed", "GitHub Actions gave no token: it answered 401"):
            client.guard(ALLOWED)
        self.set_variables(ACTIONS_ID_TOKEN_REQUEST_TOKEN="job-7", GATEHOUSE_AUDIENCE=RULE["audience"])
        client.guard(ALLOWED)

    def keys_used(self, answers, times):
        server = self.stub(*answers)
        client = self.connect(server, key=None, workload=Workload("t1", lambda: "jwt"), retries=0)
        start = time.monotonic()
        for seconds in times:
            with mock.patch("gatehouse._workload.monotonic", return_value=start + seconds):
                client.guard(ALLOWED)
        return [request.headers.get("authorization", "exchange").removeprefix("Bearer ") for request in server.seen]

    def test_renews_after_two_thirds_of_a_keys_life(self):
        used = self.keys_used([issued("a"), allow, allow, issued("b"), allow], [0, 199, 201])
        self.assertEqual(used, ["exchange", "a", "a", "exchange", "b"])

    def test_renews_once_after_a_401(self):
        self.assertEqual(self.keys_used([issued("a"), respond(401), issued("b"), allow], [0])[1::2], ["a", "b"])
        with self.refused("failed", "401"):
            self.keys_used([issued("a"), respond(401), issued("b"), respond(401), allow], [0])

    def test_keeps_the_old_key_while_renewals_fail_until_it_ends(self):
        answers = [issued("a"), allow, respond(503), allow, allow, respond(503), allow]
        self.assertEqual(self.keys_used(answers, [0, 250, 260]), ["exchange", "a", "exchange", "a", "a"])
        with self.refused("failed", "503"):
            self.keys_used(answers, [0, 250, 260, 301])
