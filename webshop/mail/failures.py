"""What a mail server's refusal means: whose fault it is, and how to say it."""

import re
import smtplib
from typing import Literal

Stage = Literal["sender", "recipient", "message"]
# Enhanced status codes (RFC 3463), and the words of servers that give none.
STATUS = re.compile(r"[45]\.\d{1,3}\.\d{1,3}\b")
NO_SUCH_ADDRESS = re.compile(r"[45]\.1\.(1|2|3|6|10)\b|5\.4\.1 Recipient")
THE_MAILBOX = re.compile(r"^[45]\.2\.[12]\b")
OUR_WORDS = re.compile(
    r"^5\.[3-7]\.|sender|relay|auth|helo|limit|quota|exceed|too many|block|spam|policy", re.I
)
THEIR_WORDS = re.compile(r"user|mailbox|recipient|address|account|domain|unknown|no such", re.I)


class Refused(OSError):
    """The server answered, and the connection can be used again."""

    def __init__(self, stage: Stage, code: int, words: bytes) -> None:
        self.stage, self.code, self.words = stage, code, words.decode(errors="replace")

    @property
    def blame(self) -> Literal["us", "recipient", "unclear"]:
        """Servers also report our own faults, such as a missing login, at the recipient."""
        words, at_recipient = re.sub(r"\S+@\S+", "", self.words), self.stage == "recipient"
        if self.stage == "sender":
            return "us"
        # After the message, a full mailbox is the sender's own.
        if NO_SUCH_ADDRESS.match(words) or (at_recipient and THE_MAILBOX.match(words)):
            return "recipient"
        if self.code < 500:
            return "unclear"
        if self.code in (530, 535) or OUR_WORDS.search(words):
            return "us"
        return "recipient" if at_recipient and THEIR_WORDS.search(words) else "unclear"


class Unwritable(OSError):
    """A fault of ours in one mail."""


def describe(error: OSError) -> str:
    """Without the server's own words, which may repeat an address or a link."""
    if isinstance(error, Refused):
        status = STATUS.match(error.words)
        what = "WATTNEXT_MAIL_FROM" if error.stage == "sender" else f"the {error.stage}"
        return f"the mail server answered {error.code}{f' {status[0]}' if status else ''} to {what}"
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return "the mail server refused the user name or password in WATTNEXT_SMTP_URL"
    if isinstance(error, smtplib.SMTPNotSupportedError) and "AUTH" in str(error):
        return "the mail server takes no password, so remove user:password@ from WATTNEXT_SMTP_URL"
    if isinstance(error, smtplib.SMTPResponseException):
        return f"the mail server answered {error.smtp_code}"
    if isinstance(error, Unwritable):
        return "a mail could not be written; the log has the details"
    return f"the connection to the mail server failed ({error.strerror or error})"


def servers_words(error: OSError) -> str:
    if isinstance(error, Refused):
        return error.words
    said = getattr(error, "smtp_error", "")
    return said.decode(errors="replace") if isinstance(said, bytes) else str(said)
