"""A real SMTP server on loopback."""

import asyncio
import email
import email.policy
import re

from aiosmtpd.controller import Controller

from tests.support.programs import free_port


class Mailbox:
    def __init__(self):
        self.messages = []
        self.refusals = {}  # address: the server's reply
        self.reply_to_all = None  # to every recipient
        self.refused = 0
        self.hangs_up_on = set()
        self.while_receiving = None  # called before a mail is acknowledged
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.controller = None

    def start(self, **options):
        self.stop()
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, **options)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
            self.controller = None

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.hangs_up_on:
            server.transport.abort()
        if reply := self.refusals.get(address, self.reply_to_all):
            self.refused += 1
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        if self.while_receiving:
            await asyncio.to_thread(self.while_receiving)
        return "250 OK"

    @property
    def plans(self):
        return [message for message in self.messages if "plan" in message["Subject"]]

    @property
    def follow_ups(self):
        return [message for message in self.messages if "How did" in message["Subject"]]


def body(message, kind="plain"):
    return message.get_body([kind]).get_content()


def main_link(message):
    return re.search(r"https?://\S+", body(message))[0]
