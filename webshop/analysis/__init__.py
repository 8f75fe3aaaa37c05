"""Tables in, results out."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from webshop.analysis.structural.fitting import sem as sem
else:

    def __getattr__(name: str) -> object:
        # The web process imports this package, and must not pay for pandas and SciPy.
        if name != "sem":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from webshop.analysis.structural.fitting import sem

        return sem
