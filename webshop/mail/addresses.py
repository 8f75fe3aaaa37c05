"""E-mail addresses as people type them."""

from email_validator import EmailNotValidError, validate_email


def normalised(typed: str) -> str | None:
    # In a mail header, =?...?= would be decoded into some other address.
    if len(typed) > 254 or "=?" in typed:
        return None
    try:
        return validate_email(typed, check_deliverability=False, allow_smtputf8=False).ascii_email
    except EmailNotValidError:
        return None
