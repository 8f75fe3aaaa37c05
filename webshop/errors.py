"""The one error that users are meant to read."""


class UserError(Exception):
    """Something that the user can put right. The message says what, and how."""


def with_faults(headline: str, faults: list[str], shown: int = 20) -> str:
    more = [f"and {len(faults) - shown:,} more"] * (len(faults) > shown)
    return "\n".join([headline, *faults[:shown], *more])
