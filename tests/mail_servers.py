"""A real SMTP server (aiosmtpd) and real IMAP servers (pymap) on loopback, with TLS."""

import asyncio
import imaplib
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "correct horse"
HOST = "127.0.0.1"
PYMAP = "import sys; from pymap.main import main; sys.exit(main())"


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


class PostOffice:
    """Delivers to good@example.org and evil@example.org, who each have an IMAP server."""

    def __init__(self, folder):
        authority = trustme.CA()
        certificate = authority.issue_cert(HOST)
        self.authority, pem = str(folder / "authority.pem"), str(folder / "server.pem")
        authority.cert_pem.write_to_path(self.authority)
        certificate.private_key_and_cert_chain_pem.write_to_path(pem)
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate.configure_cert(self.tls)
        self.reset()

        self.imap, self.processes = {}, []
        for address in ("good@example.org", "evil@example.org"):
            self.imap[address] = port = free_port()
            options = ["--host", HOST, "--port", str(port), "--cert", pem, "--key", pem, "--no-service", "managesieve"]
            user = ["dict", "--demo-user", address, "--demo-password", PASSWORD]
            self.processes.append(
                subprocess.Popen([sys.executable, "-c", PYMAP, *options, *user], stderr=subprocess.DEVNULL)
            )
        common = {
            "hostname": HOST,
            "authenticator": self.authenticate,
            "server_hostname": "localhost",
            "ready_timeout": 30,
        }
        self.smtp = {
            "tls": Controller(self, port=free_port(), ssl_context=self.tls, auth_require_tls=False, **common),
            "starttls": Controller(self, port=free_port(), tls_context=self.tls, auth_required=True, **common),
            "clear": Controller(self, port=free_port(), auth_require_tls=False, **common),
        }
        for server in self.smtp.values():
            server.start()
        self.imap_tls = {address: self._tls_front(port) for address, port in self.imap.items()}

    def reset(self):
        self.logins, self.delivered = [], []
        self.drop = ""  # "before" or "after" taking the email
        self.delay = 0

    def stop(self):
        for server in self.smtp.values():
            server.stop()
        for process in self.processes:
            process.kill()
            process.wait()

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(login.password)
        return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.imap:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        await asyncio.sleep(self.delay)
        if self.drop != "before":
            self.delivered.append(envelope)
            for address in envelope.rcpt_tos:
                self.deliver(address, envelope.content)
        if self.drop:
            server.transport.abort()
        return "250 OK"

    @contextmanager
    def inbox(self, address):
        deadline = time.monotonic() + 30
        while True:
            try:
                imap = imaplib.IMAP4(HOST, self.imap[address])
                break
            except ConnectionError:
                assert time.monotonic() < deadline, "pymap did not start"
                time.sleep(0.1)
        with imap:
            imap.starttls(ssl.create_default_context(cafile=self.authority))
            imap.login(address, PASSWORD)
            yield imap

    def deliver(self, address, data):
        with self.inbox(address) as imap:
            assert imap.append("INBOX", None, None, data)[0] == "OK"

    def flags(self, address):
        with self.inbox(address) as imap:
            imap.select("INBOX", readonly=True)
            return [line.replace(b"\\Recent", b"") for line in imap.fetch("1:*", "(FLAGS)")[1]]

    def empty(self):
        for address in self.imap:
            with self.inbox(address) as imap:
                if int(imap.select("INBOX")[1][0]):
                    imap.store("1:*", "+FLAGS", "\\Deleted")
                    imap.expunge()

    def _tls_front(self, port):
        """pymap has only STARTTLS. This gives it a port that is TLS from the first byte, as providers have."""

        async def pipe(reader, writer):
            with suppress(OSError):
                while data := await reader.read(65536):
                    writer.write(data)
                    await writer.drain()
            writer.close()

        async def relay(reader, writer):
            inner_reader, inner_writer = await asyncio.open_connection(HOST, port)
            await asyncio.gather(pipe(reader, inner_writer), pipe(inner_reader, writer))

        start = asyncio.start_server(relay, HOST, 0, ssl=self.tls)
        return asyncio.run_coroutine_threadsafe(start, self.smtp["clear"].loop).result().sockets[0].getsockname()[1]

    def account_flags(self, side, security="tls"):
        address = f"{side}@example.org"
        imap = (self.imap_tls if security == "tls" else self.imap)[address]
        return [
            *("--address", address, "--certificates", self.authority),
            *("--smtp", f"{HOST}:{self.smtp[security].port}:{security}", "--imap", f"{HOST}:{imap}:{security}"),
        ]
