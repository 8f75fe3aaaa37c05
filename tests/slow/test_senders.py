"""Real senders, sharing one outbox and one SMTP server."""

import os
import random
import subprocess
import time
from collections import defaultdict
from threading import Event

import pytest

from tests.support.programs import wait_for
from tests.support.site import WATTNEXT, days_later
from webshop.journey.contact import Contact
from webshop.journey.enrol import enrol
from webshop.journey.entry import Entry
from webshop.models.studies import study_named

pytestmark = [pytest.mark.slow, pytest.mark.alone]

MAILS = 1000
EVERYONE = {f"h{number}@example.org" for number in range(MAILS)}


def make_due(site, addresses):
    with days_later(-29), site.app.app_context():
        study = study_named("tailoring")
        for address in addresses:
            enrol(study, address, None, Contact(address, True), Entry(), simulated=False)


def start_sender(site):
    return subprocess.Popen(
        [WATTNEXT, "send-due"],
        env=os.environ | site.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_1000_due_mails_and_four_senders_each_arrives_once(site, mailbox):
    make_due(site, EVERYONE)
    senders = [start_sender(site) for _ in range(2)]
    with site.serve("--workers", "2"):
        for sender in senders:
            output = sender.communicate(timeout=300)[0]
            assert sender.returncode == 0, output
        wait_for(lambda: len(mailbox.messages) >= MAILS)
    assert sorted(mail["To"] for mail in mailbox.messages) == sorted(EVERYONE)


def test_senders_killed_at_random_and_a_failing_server_lose_none(site, mailbox):
    make_due(site, EVERYONE)
    chance, kills, outputs = random.Random(6), 0, []
    senders = [start_sender(site) for _ in range(4)]

    def keep_four_running():
        for place, sender in enumerate(senders):
            if sender.poll() is not None:
                outputs.append(sender.communicate()[0])
                senders[place] = start_sender(site)

    try:
        for turn in range(10):
            target = len(mailbox.messages) + chance.randint(10, 70)
            wait_for(lambda: keep_four_running() or len(mailbox.messages) >= target, 120)  # noqa: B023
            time.sleep(chance.random() / 50)
            # One of them has the turn, and we cannot tell which.
            for sender in senders if turn % 2 else chance.sample(senders, 2):
                sender.kill()
                kills += 1
            if turn == 2:
                mailbox.stop()
                wait_for(lambda: keep_four_running() or "NOT BEING SENT" in "".join(outputs), 120)
                mailbox.start()
            elif turn == 4:
                mailbox.reply_to_all = "451 4.3.0 Try again later"
                wait_for(lambda: keep_four_running() or mailbox.refused > 30, 120)
                mailbox.reply_to_all = None
    finally:
        for sender in senders:
            sender.kill()
            outputs.append(sender.communicate()[0])
    with days_later(1 / 24):
        site.run("send-due")

    ids = defaultdict(set)
    for mail in mailbox.messages:
        ids[mail["To"]].add(mail["Message-ID"])
    assert ids.keys() == EVERYONE and {len(each) for each in ids.values()} == {1}
    repeats = len(mailbox.messages) - MAILS
    print(f"{kills} kills, {repeats} repeats")
    assert repeats <= 12  # at most one for each round of kills, and for the server's stop
    assert "Traceback" not in "".join(outputs) and "@example.org" not in "".join(outputs)


def test_a_restart_finishes_the_mail_in_hand_and_repeats_none(site, mailbox):
    make_due(site, addresses := sorted(EVERYONE)[:20])
    receiving = Event()
    mailbox.while_receiving = lambda: (receiving.set(), time.sleep(1))
    with site.serve():
        assert receiving.wait(30)
    assert len(mailbox.messages) < len(addresses)
    mailbox.while_receiving = None
    with days_later(1):
        site.run("send-due")
    assert sorted(mail["To"] for mail in mailbox.messages) == addresses
