"""A part of the report that has no number to give says why, and the rest carries on."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from numpy.linalg import LinAlgError

from webshop.errors import UserError

P = ParamSpec("P")
T = TypeVar("T")


class NoResult(UserError):
    def __bool__(self) -> bool:
        return False


def attempt(work: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T | NoResult:
    try:
        return work(*arguments, **options)
    except UserError as error:
        return NoResult(str(error))
    except LinAlgError:
        return NoResult("The data vary too little to estimate this.")
