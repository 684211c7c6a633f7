"""The columns of the raw store, which is all that the loader and the dbt project share."""

from typing import Literal

Kind = Literal["call_log", "vendor_cdr", "rate_deck", "destination_codes", "invoice", "inventory", "usage_log"]
TARIFF_KINDS = ("rate_deck", "destination_codes")

MONEY = "decimal(18, 8)"
RATE = "decimal(18, 10)"
QUANTITY = "decimal(18, 6)"

# `position` is unique within a batch and rises in file order. It is not the line, because one line can
# hold several records: a JSON page, or a deck row with many prefixes.
ORIGIN = {"batch_id": "integer", "position": "integer", "line": "integer"}

# Text is trimmed, and empty text is null. Numbers stay as written. Times are the file's wall clock, unless
# `is_utc` says that the file gave an offset, which has been applied. `day` is the UTC date of the main time.
# `part` is null for a whole record, and counts from 1 where one call was written as several.
RAW_COLUMNS: dict[str, dict[str, str]] = {
    "call_log": ORIGIN
    | {
        "day": "date",
        "vendor": "varchar",  # a name under `vendors`, or null where the trunk matches none
        "trunk": "varchar",
        "call_id": "varchar",
        "caller": "varchar",
        "callee": "varchar",
        "lrn": "varchar",
        "initiated_at": "timestamp",
        "answered_at": "timestamp",
        "ended_at": "timestamp",
        "is_utc": "boolean",
        "duration_ms": "bigint",
        "status": "varchar",
        "direction": "varchar",
        "account": "varchar",
        "part": "integer",
        "leg_id": "varchar",  # the trunk's channel, which all the rows of one trunk leg share
        "extra": "varchar",  # the feed's extra_columns, as a JSON object
    },
    "vendor_cdr": ORIGIN
    | {
        "day": "date",
        "vendor": "varchar",
        "record_id": "varchar",
        "call_id": "varchar",
        "caller": "varchar",
        "callee": "varchar",
        "lrn": "varchar",
        "connected_at": "timestamp",
        "is_utc": "boolean",
        "time_step_s": "integer",  # 60 where the time is written without seconds, else 1
        "duration_ms": "bigint",
        "billed_seconds": "integer",
        "charge": MONEY,
        "direction": "varchar",
        "invoice_id": "varchar",
        "part": "integer",
        "fees": MONEY,  # what the record lists beside its charge
        "extra": "varchar",
    },
    "rate_deck": ORIGIN
    | {
        "vendor": "varchar",
        "prefix": "varchar",  # E.164 digits, one prefix a row. Null where the row prices its destination by name
        "destination": "varchar",
        "rate": RATE,
        "interstate_rate": RATE,
        "intrastate_rate": RATE,
        "indeterminate_rate": RATE,
        "first_rate": RATE,
        "connect_fee": RATE,
        "first_increment": "integer",
        "next_increment": "integer",  # 0 where the first increment pays for the whole call
        "effective_from": "timestamp",
        "effective_to": "timestamp",  # exclusive: a bare date is stored as the midnight that ends it
        "is_utc": "boolean",
        "notified_on": "date",
        "origin_prefix": "varchar",  # E.164 digits of the callers that the row is for
        "time_band": "varchar",
        "direction": "varchar",
        "is_deleted": "boolean",  # the row ends its prefix, and needs no rate
        "origin": "varchar",  # the name of the callers that the row is for
        "from_second": "integer",
        "minimum_charge": RATE,
        "maximum_charge": RATE,
        "sheet": "varchar",  # of a workbook, or the member of a zip archive
    },
    "destination_codes": ORIGIN
    | {
        "vendor": "varchar",
        "prefix": "varchar",
        "destination": "varchar",
        "effective_from": "timestamp",
        "effective_to": "timestamp",
        "is_utc": "boolean",
        "notified_on": "date",
        "is_deleted": "boolean",
        "sheet": "varchar",
    },
    "invoice": ORIGIN
    | {
        "vendor": "varchar",
        "invoice_id": "varchar",
        "issued_on": "date",
        "period_start": "date",  # both are null where the invoice states no period
        "period_end": "date",
        "line_type": "varchar",  # usage, rental, surcharge, tax or credit, or null if nothing says
        "is_type_guessed": "boolean",  # from the description, or not at all
        "description": "varchar",
        "section": "varchar",  # the heading that is printed above the line
        "destination": "varchar",
        "number": "varchar",
        "quantity": QUANTITY,
        "unit": "varchar",  # of the quantity: `minute`, or as the invoice writes it
        "unit_price": RATE,
        "amount": "decimal(22, 8)",
        "currency": "varchar",
        "reference": "varchar",  # the invoice or dispute that a credit answers
    },
    "inventory": ORIGIN
    | {
        "vendor": "varchar",
        "number": "varchar",
        "account": "varchar",
        "held_from": "date",
        "held_until": "date",  # inclusive
        "monthly_rent": MONEY,
    },
    "usage_log": ORIGIN
    | {
        "day": "date",
        "vendor": "varchar",
        "event_id": "varchar",
        "occurred_at": "timestamp",
        "is_utc": "boolean",
        "unit": "varchar",  # in lower case
        "quantity": QUANTITY,  # null where the row gives none, which counts as 1
    },
    "rejected": ORIGIN
    | {
        "reason": "varchar",
        "raw_text": "varchar",
        "number": "varchar",  # the row's callee, prefix or number as written, if that cell could be read
        "is_harmless": "boolean",  # the row holds no call, charge or rate, so nothing is lost with it
    },
}
