"""The days up to which a person says that our own data is complete."""

from datetime import date

from reconciler.settings.types import Section


class Confirmed(Section):
    prices: date | None = None  # every deck, rate notice and contract term is loaded or stated
    logs: date | None = None  # our logs list every call on the vendor's trunks, with the trunk's own talk time
