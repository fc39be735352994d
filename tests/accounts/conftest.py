import re
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from tests.support.programs import free_port


class MailServer:
    def __init__(self):
        self.port, self.received, self.reply = free_port(), [], "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.reply

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def links_for(self, address):
        bodies = [mail.get_content() for mail in self.received if mail["To"] == address]
        return re.findall(r"http\S+", " ".join(bodies))


@pytest.fixture
def smtp(settings):
    """A real SMTP server on loopback, which the site under test is set to use."""
    server = MailServer()
    controller = Controller(server, "127.0.0.1", server.port, ready_timeout=60)
    controller.start()
    settings.MAIL_ENABLED = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    yield server
    controller.stop()
