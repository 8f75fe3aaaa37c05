"""What has been learnt about kinds of people, as a version stores it. None of it is personal."""

from msgspec import Struct


class People(Struct, frozen=True):
    traits: tuple[str, ...] = ()
