"""Who offers a study, as its pages and mail show it."""

from typing import Annotated

from msgspec import Meta, Struct

from webshop.catalogue.home import Home
from webshop.catalogue.homes import Link
from webshop.catalogue.measures import Measure

Line = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f\u2028\u2029]*\Z", max_length=200)]
Links = Annotated[tuple[Link, ...], Meta(max_length=10)]


class Organiser(Struct, frozen=True):
    name: Line = ""
    contact: Line = ""
    logo: str = ""  # a fingerprint of the image, for its link
    subsidies: Links = ()
    help: Links = ()

    @property
    def is_complete(self) -> bool:
        return bool(self.name.strip() and self.contact.strip())

    def help_for(self, home: Home) -> tuple[Link, ...]:
        if not (home.answers and home.in_hardship):
            return ()
        return self.help + home.homes.help + (home.homes.subsidies if home.answers.owns else ())

    def subsidies_for(self, chosen: list[Measure], home: Home) -> tuple[Link, ...]:
        """Its own always. The country's are for an owner's larger jobs, or come with the help."""
        owns = home.answers and home.answers.owns and not home.in_hardship
        large = owns and any(measure.effort == "installer" for measure in chosen)
        return self.subsidies + (home.homes.subsidies if large else ())
