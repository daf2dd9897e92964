"""A proxy and a TLS front on loopback, before the real server. Only the proxy knows the name gatehouse.test."""

import base64
import os
import select
import socket
import ssl
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path
from unittest import mock

from gatehouse._proxies import Origin, Proxies

from .support import ALLOWED, ASKED, Case, Tenant, allow, forward, hang_up, respond

URL = "https://gatehouse.test"


def tunnel_to(server, greeting=b""):
    def answer(handler):
        with socket.create_connection(("127.0.0.1", server.port)) as upstream:
            handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n" + greeting)
            other = {handler.connection: upstream, upstream: handler.connection}
            while data := (source := select.select(other, [], [])[0][0]).recv(65536):
                other[source].sendall(data)
        hang_up(handler)

    return answer


class Networks(Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.certificate, cls.unrelated = (str(Path(folder.name, name)) for name in ("front", "unrelated"))
        for path in cls.certificate, cls.unrelated:
            request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -addext"
            names = ["subjectAltName=DNS:gatehouse.test,IP:127.0.0.1", "-subj", f"/CN={Path(path).name}"]
            subprocess.run([*request.split(), *names, "-out", path, "-keyout", f"{path}.key"], check=True, stderr=-1)
        cls.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        cls.tls.load_cert_chain(cls.certificate, f"{cls.certificate}.key")
        cls.tenant = Tenant()

    def setUp(self):
        self.use(mock.patch.dict(os.environ, {"TEST_URL": self.tenant.url}, clear=True))
        self.front = self.stub(forward, tls=self.tls)

    def client(self, url=URL, **options):
        return self.connect(self.tenant, url=url, retries=0, **options)

    def test_tunnels_through_a_proxy_which_alone_sees_its_password(self):
        proxy = self.stub(tunnel_to(self.front))
        self.set_variables(HTTPS_PROXY=f"http://ann:p%40ss#/@word@127.0.0.1:{proxy.port}/")
        self.client(ca_file=self.certificate).guard(ASKED, on_ask=self.tenant.answering("once"))
        self.assertEqual(proxy.seen[0].line, "CONNECT gatehouse.test:443 HTTP/1.1")
        self.assertEqual(base64.b64decode(proxy.seen[0].headers["proxy-authorization"][6:]), b"ann:p@ss#/@word")
        self.assertNotIn("authorization", proxy.seen[0].headers)
        self.assertNotIn("proxy-authorization", self.front.seen[0].headers)
        self.assertEqual(self.front.seen[0].headers["host"], "gatehouse.test")

    def test_hands_plain_http_to_a_proxy(self):
        proxy = self.stub(forward)
        self.set_variables(http_proxy=f"ann:secret@127.0.0.1:{proxy.port}")
        self.client("http://gatehouse.test:8640/under").guard(ALLOWED)
        self.assertEqual(proxy.seen[0].line, "POST http://gatehouse.test:8640/under/v1/decisions HTTP/1.1")
        self.assertIn("proxy-authorization", proxy.seen[0].headers)

    def test_tells_a_proxys_refusal_of_plain_http_from_the_servers(self):
        as_json = {"content-type": "application/problem+json"}
        for answer, why, status in [
            (respond(403, "<html>"), r"the proxy 127.0.0.1:\d+ answered 403", None),
            (respond(407, {}, as_json), r"the proxy 127.0.0.1:\d+ answered 407", None),
            (respond(403, {"detail": "Frozen."}, as_json), "^Frozen", 403),
        ]:
            self.set_variables(HTTP_PROXY=self.stub(answer).url)
            with self.subTest(why):
                with self.refused("failed", why) as caught:
                    self.client("http://gatehouse.test").guard(ALLOWED)
                self.assertEqual(caught.exception.__cause__.status, status)

    def test_speaks_tls_to_a_proxy(self):
        self.set_variables(https_proxy=self.stub(tunnel_to(self.front), tls=self.tls).url)
        client = self.client(ca_file=self.certificate)
        if sys.version_info >= (3, 11):
            self.assertEqual(client.decide(ALLOWED)["verdict"], "allow")
        else:
            with self.refused("failed", "needs Python 3.11"):
                client.guard(ALLOWED)

    def test_takes_no_verdict_from_the_proxy_itself(self):
        verdict = b'HTTP/1.1 200 OK\r\ncontent-length: 19\r\n\r\n{"verdict":"allow"}'
        self.set_variables(HTTPS_PROXY=self.stub(tunnel_to(self.front, verdict)).url)
        self.assertEqual(self.client(ca_file=self.certificate).decide(ASKED)["verdict"], "ask")

    def test_names_a_proxy_that_fails_but_not_its_password(self):
        unused = self.use(socket.socket())
        unused.bind(("127.0.0.1", 0))
        for scheme, port, why in [
            ("http", self.stub(respond(407)).port, r"the proxy 127.0.0.1:\d+ answered 407"),
            ("http", unused.getsockname()[1], r"the proxy 127.0.0.1:\d+ failed"),
            ("socks5", 1080, "HTTPS_PROXY must be an HTTP proxy's URL"),
            ("http", "1/proxy.pac", "HTTPS_PROXY must be an HTTP proxy's URL"),
            ("http", "port", "HTTPS_PROXY must be an HTTP proxy's URL"),
        ]:
            self.set_variables(HTTPS_PROXY=f"{scheme}://ann:s3cret@127.0.0.1:{port}")
            with self.subTest(why), self.refused("failed", why) as caught:
                self.client().guard(ALLOWED)
            self.assertNotIn("s3cret", "".join(traceback.format_exception(caught.exception)))

    def test_reaches_loopback_directly(self):
        proxy = self.stub(allow)
        self.set_variables(ALL_PROXY=proxy.url)
        self.client(self.tenant.url).guard(ALLOWED)
        self.assertEqual(proxy.seen, [])

    def test_trusts_an_authority_that_a_variable_names(self):
        for name in "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS":
            with self.subTest(name), mock.patch.dict(os.environ, {name: self.certificate}):
                self.client(self.front.url, ca_file=self.unrelated).guard(ALLOWED)
        self.assertEqual(len(self.front.seen), 4)

    def test_still_trusts_the_systems_authorities(self):
        system = ssl.get_default_verify_paths()._replace(openssl_cafile=self.certificate)
        self.use(mock.patch("ssl.get_default_verify_paths", return_value=system))
        self.set_variables(SSL_CERT_FILE=self.unrelated)
        self.assertEqual(self.client(self.front.url).decide(ALLOWED)["verdict"], "allow")

    def test_sends_nothing_to_a_server_that_it_cannot_trust(self):
        self.set_variables(HTTPS_PROXY=self.stub(tunnel_to(self.front)).url)
        for url, ca_file, why in [
            (self.front.url, None, "certificate verify failed.*give that as ca_file"),
            (URL, self.unrelated, "certificate verify failed"),
            ("https://other.test", self.certificate, "Hostname mismatch"),
            (URL, f"{self.certificate}.missing", "certificates that ca_file names.*No such file"),
            (URL, f"{self.certificate}.key", "It must be a PEM file"),
        ]:
            with self.subTest(why), self.refused("failed", why):
                self.client(url, ca_file=ca_file).guard(ALLOWED)
        self.assertEqual(self.front.seen, [])


class ChoosingAProxy(Case):
    """These open no socket."""

    def choice(self, url, **variables):
        with mock.patch.dict(os.environ, variables, clear=True):
            proxy = Proxies().choose(Origin.of(url))
        return proxy and proxy.origin.address

    def test_by_scheme(self):
        for variables, address in [
            ({"HTTPS_PROXY": " HTTP://Proxy.example:3128\r\n"}, "proxy.example:3128"),
            ({"https_proxy": "lower:1", "HTTPS_PROXY": "upper:2", "ALL_PROXY": "all:3"}, "lower:1"),
            ({"HTTPS_PROXY": "", "all_proxy": "http://[2001:db8::1]"}, "[2001:db8::1]:80"),
            ({"https_proxy": "", "HTTPS_PROXY": '"http://quoted:1/"'}, "quoted:1"),
            ({"HTTP_PROXY": "plain:1"}, None),
            ({"ALL_PROXY": "socks5h://all:1080"}, None),
        ]:
            self.assertEqual(self.choice(URL, **variables), address)

    def test_not_from_a_cgi_requests_header(self):
        self.assertIsNone(self.choice("http://gatehouse.test", REQUEST_METHOD="GET", HTTP_PROXY="forged:1"))

    def test_no_proxy_as_people_write_it(self):
        for host, covering, others in [
            (
                "gate.corp.example",
                [
                    "*",
                    "corp.example",
                    ".corp.example",
                    "*.corp.example",
                    "a.test, GATE.Corp.Example.",
                    "a.test;example",
                ],
                ["", ",", "orp.example", "corp", "a.gate.corp.example", "10.0.0.0/8"],
            ),
            (
                "corp.example",
                [".corp.example:443", '"a.test corp.example"', "https://corp.example/"],
                ["corp.example:80"],
            ),
            (
                "10.1.2.3:8640",
                ["10.1.2.3", "10.0.0.0/8", "10.1.2.3:8640", "10.1.*"],
                ["10.1.2.4", "2.3", "10.2.*", "::/0", "1*", "*.*"],
            ),
            ("bücher.example", ["bücher.example"], ["bucher.example", "a..example"]),
            ("[2001:db8::1]", ["2001:db8::1", "[2001:DB8:0::1]:443", "2001:db8::/32"], ["2001:db8::2"]),
        ]:
            for entry in covering + others:
                with self.subTest(host=host, entry=entry):
                    chosen = self.choice(f"https://{host}", HTTPS_PROXY="proxy:1", NO_PROXY=entry)
                    self.assertEqual(chosen, None if entry in covering else "proxy:1")

    def test_never_for_loopback(self):
        for host in "localhost", "LOCALHOST.", "app.localhost", "127.0.0.2", "[::1]", "[::ffff:7f00:1]":
            self.assertIsNone(self.choice(f"http://{host}:8640", HTTP_PROXY="socks5://proxy"))
        self.assertEqual(self.choice("http://127.0.0.1.example", ALL_PROXY="proxy:1"), "proxy:1")
