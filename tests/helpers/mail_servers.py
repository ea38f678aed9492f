"""A real SMTP server (aiosmtpd) and real IMAP servers (pymap) on loopback, with TLS."""

import asyncio
import hmac
import imaplib
import re
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from keyring.backend import KeyringBackend

PASSWORD = "correct horse"
HOST = "127.0.0.1"
HANG_UP, STALL = "hang up", "stall"
DOWNLOAD = rb"BODY\.PEEK\[\]"
SIGN_IN = rb"^\S+ (LOGIN|AUTHENTICATE) "
PYMAP = """
import asyncio, functools, pymap.config, pymap.main
# It asks for signal handlers, which the event loops of Windows lack. It is killed, so it needs none.
asyncio.AbstractEventLoop.add_signal_handler = lambda *_: None
# Hashing the password properly would take most of each test's time.
pymap.config.BuiltinHash = functools.partial(pymap.config.BuiltinHash, rounds=1)
pymap.main.main()
"""


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


class PostOffice:
    """Delivers to good@ and evil@, refuses mail for nobody@, and takes any other without delivering it."""

    def __init__(self, folder):
        authority = trustme.CA()
        certificate = authority.issue_cert(HOST)
        self.authority, pem = str(folder / "authority.pem"), str(folder / "server.pem")
        authority.cert_pem.write_to_path(self.authority)
        certificate.private_key_and_cert_chain_pem.write_to_path(pem)
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate.configure_cert(self.tls)
        self.reset()

        # Reading the world's authorities would take most of each connection's time, so an unrelated one stands in.
        trustme.CA().cert_pem.write_to_path(folder / "unrelated.pem")
        self.patches = pytest.MonkeyPatch()
        self.patches.setattr("certifi.where", lambda: folder / "unrelated.pem")
        self.patches.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)

        self.imap, self.processes = {}, []
        for address in ("good@example.org", "evil@example.org"):
            self.imap[address] = port = free_port()
            options = ["--host", HOST, "--port", str(port), "--cert", pem, "--key", pem, "--no-service", "managesieve"]
            user = ["dict", "--demo-user", address, "--demo-password", PASSWORD]
            command = [sys.executable, "-c", PYMAP, *options, *user]
            self.processes.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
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
        self.password = PASSWORD  # for SMTP
        self.methods = "CRAM-MD5 LOGIN PLAIN"  # of signing in to it
        self.smtp_faults = {}  # answers to AUTH, MAIL, RCPT, DATA or one address's DATA; for DATA also HANG_UP or STALL
        self.commands = []  # what came through the IMAP relay
        self.imap_faults = {}  # for commands that match a pattern: the answer, HANG_UP or STALL
        self.longest_answer = 10**9  # The relay hangs up on a longer one.
        self.rewrite = lambda data: data  # what the relay passes on, either way

    def stop(self):
        self.patches.undo()
        for server in self.smtp.values():
            server.stop()
        for process in self.processes:
            process.kill()
            process.wait()

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(login.password)
        if answer := self.smtp_faults.get("AUTH"):
            server.loop.call_soon(server.transport.close)
            return AuthResult(success=False, handled=False, message=answer)
        return AuthResult(success=login.password == self.password.encode(), handled=False)

    async def handle_EHLO(self, server, session, envelope, hostname, answers):
        session.host_name = hostname
        return [f"250-AUTH {self.methods}" if line.startswith("250-AUTH") else line for line in answers]

    async def auth_CRAM__MD5(self, server, words):
        answer = await server.challenge_auth(b"<1@localhost>")
        self.logins.append(answer)
        right = hmac.new(self.password.encode(), b"<1@localhost>", "md5").hexdigest()
        return AuthResult(success=answer.endswith(right.encode()), handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if answer := self.smtp_faults.get("MAIL"):
            return answer
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if answer := self.smtp_faults.get("RCPT"):
            return answer
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        await asyncio.sleep(self.delay)
        fault = self.smtp_faults.get("DATA") or self.smtp_faults.get(envelope.rcpt_tos[0])
        if fault == STALL:
            await asyncio.Event().wait()  # until the client hangs up
        if fault not in (None, HANG_UP):
            return fault
        if self.drop != "before" and not fault:
            self.delivered.append(envelope)
            for address in self.imap.keys() & envelope.rcpt_tos:
                self.deliver(address, envelope.content)
        if self.drop or fault:
            server.transport.abort()
        return "250 OK"

    @contextmanager
    def inbox(self, address):
        deadline = time.monotonic() + 120
        while True:
            try:
                imap = imaplib.IMAP4(HOST, self.imap[address])
                break
            except ConnectionError:
                assert time.monotonic() < deadline, "pymap did not start"
                time.sleep(0.1)
        with imap:
            imap.starttls(ssl.create_default_context(cafile=self.authority))
            imap.authenticate("PLAIN", lambda _: f"\0{address}\0{PASSWORD}".encode())
            yield imap

    def deliver(self, address, *emails):
        """Returns the UID of the last."""
        with self.inbox(address) as imap:
            imap.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            for data in emails:
                status, (answer,) = imap.append("INBOX", None, None, data)
                assert status == "OK"
        return int(re.search(rb"APPENDUID \d+ (\d+)", answer)[1])

    def empty(self):
        for address in self.imap:
            with self.inbox(address) as imap:
                if int(imap.select("INBOX")[1][0]):
                    imap.store("1:*", "+FLAGS", "\\Deleted")
                    imap.expunge()
                imap.select("INBOX")
                for folder in ("Sent", '"Sent Items"'):
                    imap.delete(folder)

    def emails_in(self, address, folder):
        with self.inbox(address) as imap:
            status, (count,) = imap.select(folder, readonly=True)
            if status != "OK" or not int(count):
                return []
            return [part[1] for part in imap.fetch("1:*", "(BODY.PEEK[])")[1] if isinstance(part, tuple)]

    def _tls_front(self, port):
        """pymap has only STARTTLS. This relay is TLS from the first byte, as providers are, and can misbehave."""

        async def commands(client, to_client, to_server, sent):
            while line := await client.readline():
                self.commands.append(line)
                sent[0] = 0
                fault = next((fault for pattern, fault in self.imap_faults.items() if re.search(pattern, line)), None)
                if fault is None:
                    to_server.write(self.rewrite(line))
                elif fault == HANG_UP:
                    return
                elif fault != STALL:
                    to_client.write(line.split()[0] + b" " + fault + b"\r\n")

        async def answers(server, to_client, sent):
            while data := await server.read(65536):
                sent[0] += len(data)
                if sent[0] > self.longest_answer:
                    return
                to_client.write(self.rewrite(data))
                await to_client.drain()

        async def relay(client, to_client):
            server, to_server = await asyncio.open_connection(HOST, port)
            sent = [0]  # bytes of the answer to the last command
            ways = [commands(client, to_client, to_server, sent), answers(server, to_client, sent)]
            tasks = list(map(asyncio.ensure_future, ways))
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            to_server.close()
            to_client.close()

        start = asyncio.start_server(relay, HOST, 0, ssl=self.tls)
        return asyncio.run_coroutine_threadsafe(start, self.smtp["clear"].loop).result().sockets[0].getsockname()[1]

    def count(self, pattern):
        """Of the IMAP commands that came through the relay."""
        return sum(bool(re.search(pattern, line)) for line in self.commands)

    def smtp_server(self, kind, security=None):
        return f"{HOST}:{self.smtp[kind].port}:{security or kind}"

    def account_flags(self, side, security="tls"):
        address = f"{side}@example.org"
        imap = (self.imap_tls if security == "tls" else self.imap)[address]
        return [
            *("--address", address, "--certificates", self.authority),
            *("--smtp", self.smtp_server(security), "--imap", f"{HOST}:{imap}:{security}"),
        ]


class MemoryKeyStore(KeyringBackend):
    priority = 1

    def __init__(self):
        self.passwords = {}

    def get_password(self, service, user):
        return self.passwords.get((service, user))

    def set_password(self, service, user, password):
        self.passwords[service, user] = password

    def delete_password(self, service, user):
        del self.passwords[service, user]
