"""The SQL that turns a feed's text fields into the raw store's typed columns, or into a reason for refusing the row."""

from collections.abc import Collection
from functools import reduce
from typing import get_args

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read import fields, words
from reconciler.ingest.read.number_sql import decimal_sql, milliseconds_sql, money_sql, per_minute_sql
from reconciler.ingest.read.time_sql import LATEST, is_all_iso, time_steps
from reconciler.records import ORIGIN, QUANTITY, RAW_COLUMNS, TARIFF_KINDS
from reconciler.settings.reading import FIELDS, PLAIN_FORMATS, PRESET_FORMATS, REQUIRED, LineType, Reading
from reconciler.sql import literal

MAX_CALL_DAYS = 7
MAX_CALL_MS = MAX_CALL_DAYS * 86_400_000
# Amounts stay below these. The models hold a call's price as decimal(18, 8), which the longest call at the highest
# rate half fills. They count a charge in a bigint of ten-billionths, and the rate that it implies in decimal(18, 10).
AMOUNT_LIMITS = {
    **dict.fromkeys((*fields.RATES, *fields.CALL_PRICES), 500_000),
    **dict.fromkeys(("charge", "fees", "monthly_rent"), 100_000_000),
    "amount": 1_000_000_000_000,
}
CHARGE_LIMIT_A_SECOND = 1_000_000
# Up to so many rows, DuckDB takes longer to plan the SQL for unusual times than we take to see that there are none.
FEW_ROWS = 20_000

_KEPT_AS_TEXT = (*fields.PHONE_NUMBERS, *fields.IDS, "vendor", "account", "status", "leg_id", "direction")
_FOR_REJECTED_ROWS = ("raw_text", "damage", "is_short")
_NOT_KEPT = "(not kept: a usage log may hold the text of messages)"
_BLANK = ("", "-", "NULL", "null", "\\N")
_NOTHING = (*_BLANK, "N/A", "n/a", "NA", "None", "nan", "NaN")
_BETWEEN_TERMS = f"chr({ord(fields.BETWEEN_TERMS)})"
_NEVER = ("0", "0.0", "0.000", "0.000000", "0000-00-00", "0000-00-00 00:00:00", "00000000000000", "00000000")
_EPOCH_ZERO = ("1970-01-01 00:00:00", "1970-01-01T00:00:00Z")
_USUAL_TIME_FORMATS = {
    "twilio": "%a, %d %b %Y %H:%M:%S %z",
    **dict.fromkeys(("cucm", "kamailio_acc", "freeswitch_json", "freeswitch_xml"), "epoch"),
}


def typed_rows(database: duckdb.DuckDBPyConnection, reading: Reading, table: pa.Table) -> pa.Table:
    """Types a table from `FileReader` that has been given a `batch_id`. It never raises on a bad value.

    A row that is refused has a `reason`. The SQL leaves out the steps that no value in the table needs, and
    columns that it would not change bypass it. DuckDB keeps the order of rows, so the two parts line up.
    """
    table = _with_meanings(table, reading.kind)
    filled = [name for name in table.column_names if table[name].null_count < table.num_rows]
    texts = [name for name in FIELDS[reading.kind] if name in _KEPT_AS_TEXT]
    plain = [name for name in texts if name in filled and not _is_marked(table[name])]
    unchanged = {*ORIGIN, "extra", "sheet", *_FOR_REJECTED_ROWS} | {
        name for name in texts if name not in filled or (name in plain and not _has_blanks(table[name]))
    }
    times = [name for name in filled if name in fields.TIMES and table.num_rows <= FEW_ROWS]
    select = _Select(reading, filled, plain, [name for name in times if is_all_iso(table[name])])
    values = select.values()
    database.register("fields", table)
    try:
        changed = {name: value for name, value in values.items() if value not in unchanged}
        typed = database.sql(select.sql("fields", changed)).to_arrow_table()
    finally:
        database.unregister("fields")
    return pa.table({name: typed[name] if name in changed else table[value] for name, value in values.items()})


def _with_meanings(table: pa.Table, kind: str) -> pa.Table:
    """What the words of a direction, a line's type and a deck's status mean."""

    def is_deleted(cell: str) -> bool:
        return any(map(words.says_deleted, cell.split(fields.BETWEEN_TERMS)))

    found = {}
    if "direction" in FIELDS[kind] and table["direction"].null_count < table.num_rows:
        found["direction"] = fields.for_each_value(table["direction"], words.direction_of, "string")
    if kind == "invoice":
        found["known_type"] = fields.for_each_value(table["line_type"], words.line_type_of, "string")
    if kind in TARIFF_KINDS:  # the word is in a column of its own, or stands in place of the rate
        cells = (fields.column(table, name) for name in ("status", *fields.RATES[:2]))
        found["says_deleted"] = reduce(pc.or_, (fields.for_each_value(each, is_deleted) for each in cells))
    return fields.with_columns(table, **found)


def rejected_rows(typed: pa.Table, kind: str) -> pa.Table:
    """The rejected rows of a typed table, with the number that each is about where its cell can be trusted."""
    rows = typed.filter(pc.is_valid(typed["reason"]))
    if kind == "usage_log":
        rows = fields.with_columns(rows, raw_text=pa.repeat(fields.text(_NOT_KEPT), rows.num_rows))
    number = fields.column(rows, fields.NUMBER_OF.get(kind, ""))
    # A cell that holds a time, an amount or no digit at all has slipped in from another column.
    has_slipped = pc.match_substring_regex(number, r"^\D*$|\d:\d\d(:|$)|^\W*\d{1,3}[.,]\d+\W*$|^\d{4}-\d\d-\d\d$")
    is_loose = pc.or_(pc.is_valid(rows["damage"]), pc.fill_null(rows["is_short"], False))
    return fields.with_columns(rows, number=pc.if_else(pc.or_(is_loose, has_slipped), fields.NO_TEXT, number))


def good_columns(typed: pa.Table) -> pa.Table:
    return typed.drop_columns([*_FOR_REJECTED_ROWS, "is_harmless"])


def _has_blanks(column: pa.ChunkedArray) -> bool:
    return bool(pc.min(pc.binary_length(column)).as_py() == 0)


def _is_marked(column: pa.ChunkedArray) -> bool:
    """Whether any value may bear a mark of a spreadsheet or a database export. It searches all their bytes at once."""
    buffers = (chunk.buffers()[2] for chunk in column.chunks)
    texts = (buffer.to_pybytes() for buffer in buffers if buffer)
    return any(
        any(mark in text for mark in b"='.,\\U") or (b"+" in text and (b"e" in text or b"E" in text)) for text in texts
    )


class _Select:
    """Each step adds columns that later steps use. The first check that fails gives the row's reason."""

    def __init__(self, reading: Reading, filled: Collection[str], plain: Collection[str], iso: Collection[str]) -> None:
        self.reading, self.filled, self.plain, self.iso = reading, filled, plain, iso
        self.steps: list[dict[str, str]] = []
        self.checks: list[tuple[str, str]] = []
        self.output: dict[str, str] = {"trunk": "vendor"}
        self.holds_nothing = "false"  # of a row that a check refuses
        for field in REQUIRED[reading.kind]:
            if field == "callee" and reading.kind == "call_log":
                continue  # switches log legs that have none
            unless = {
                "callee": "coalesce(part_value, 1) <> 1",  # a later part of a long call
                "prefix": f"{reading.has_code_list} and destination is not null",
                "destination": "says_deleted",
                "period_start": "period_end is null and issued_on is not null",  # an invoice that states no period
                "period_end": "period_start is null and issued_on is not null",
            }
            self.checks.append((f"{field} is null and not ({unless.get(field, False)})", literal(f"{field} is empty")))
        for field in FIELDS[reading.kind]:
            self._read(field)
        getattr(self, f"_{reading.kind}")()

    def values(self) -> dict[str, str]:
        """The SQL of each column of the result."""
        names = [name for name in RAW_COLUMNS[self.reading.kind] if name not in ("day", "vendor")]
        checks = "\n".join(f"when {failure} then {reason}" for failure, reason in self.checks)
        verdicts = [name for name in ("left_out", "damage", "problem") if name in self.filled]
        reason = f"case {' '.join(f'when {name} is not null then {name}' for name in verdicts)}\n{checks} end"
        is_sound = "".join(f" and {name} is null" for name in verdicts)
        is_harmless = f"left_out is not null or ({self.holds_nothing}{is_sound})"
        values = {name: self.output.get(name, name) for name in names}
        return (
            values
            | {"stated_vendor": "vendor", "reason": reason, "is_harmless": is_harmless}
            | {name: name for name in _FOR_REJECTED_ROWS}
        )

    def sql(self, relation: str, values: dict[str, str]) -> str:
        texts = ", ".join(f"{self._text(field)} as {field}" for field in FIELDS[self.reading.kind])
        query = f"select * replace ({texts}) from {relation}"
        for step in self.steps:
            query = f"select *, {', '.join(f'{value} as {name}' for name, value in step.items())}\nfrom ({query})"
        types = RAW_COLUMNS[self.reading.kind] | {"is_harmless": "boolean"}
        columns = (f"({value})::{types.get(name, 'varchar')} as {name}" for name, value in values.items())
        return f"select {', '.join(columns)}\nfrom ({query})"

    def _text(self, field: str) -> str:
        if field not in self.filled:
            return "null::varchar"
        if field in self.plain:
            return f"nullif({field}, '')"
        if field in fields.PHONE_NUMBERS + fields.IDS:
            # Spreadsheets guard digits as ="0123" or '0123, and data frames write whole numbers as 123.0.
            tail = r"|^(\+?\d+)\.0$" if field in fields.PHONE_NUMBERS else "()"
            is_grouped = rf"contains({field}, ',') and regexp_full_match({field}, '\d{{1,3}}(,\d{{3}})+')"
            return rf"""case
                when {field} in ('', 'NULL', '\N') then null
                when prefix({field}, '=') or prefix({field}, '''') or suffix({field}, '.0')
                    then nullif(regexp_replace({field}, '^="(.*)"$|^''(.*){tail}', '\1\2\3'), '')
                when {is_grouped} then replace({field}, ',', '')
                else {field}
            end"""
        empty: tuple[str, ...] = ("", "\\N")
        if field in fields.TIMES:
            empty = _NOTHING if field in REQUIRED[self.reading.kind] else _NOTHING + _NEVER + _EPOCH_ZERO
            return f"if(strlen({field}) <= 4 or {field} < '1971', {_unless(field, empty)}, {field})"
        if field in fields.AMOUNTS + fields.DURATIONS or "increment" in field or field == "from_second":
            # A deck writes N/A for a rate that does not apply. In a call's figures it means that one was lost.
            empty = _NOTHING if self.reading.kind in ("rate_deck", "inventory") else _BLANK
            return f"if({field} < '0' or {field} > ':', {_unless(field, empty)}, {field})"
        if field in ("description", "destination"):  # they are matched by their words, however those are spaced
            return rf"regexp_replace(nfc_normalize({_unless(field, empty)}), '[\s\pZ]+', ' ', 'g')"
        return _unless(field, empty)

    def _refuse(self, field: str, failure: str, cause: str) -> None:
        if field in self.filled:
            if self.reading.kind == "rate_deck" and (field in fields.AMOUNTS or "increment" in field):
                failure = f"not says_deleted and {failure}"
            shown = f"replace(left({field}, 80), {_BETWEEN_TERMS}, ' + ')"
            reason = f"""'{field} ''' || {shown} || {literal("' " + cause)}"""
            # A message's text may have slipped into the cell.
            self.checks.append((failure, literal(f"{field} {cause}") if self.reading.kind == "usage_log" else reason))

    def _add(self, field: str, value: str, cause: str) -> None:
        """Adds `<field>_value`, and refuses the row if the field is filled but gives none."""
        self._step(0, {f"{field}_value": value})
        self.output[field] = f"{field}_value"
        self._refuse(field, f"{field}_value is null and {field} is not null", cause)

    def _step(self, depth: int, columns: dict[str, str]) -> None:
        if depth == len(self.steps):
            self.steps.append({})
        self.steps[depth] |= columns

    def _read(self, field: str) -> None:
        reading = self.reading
        if field in self.plain:
            return
        if field in fields.PHONE_NUMBERS + fields.IDS:
            is_mangled = rf"contains({field}, '+') and regexp_full_match({field}, '\+?\d([.,]\d+)?[eE]\+\d+')"
            is_mangled = f"(contains({field}, 'E+') or contains({field}, 'e+')) and {is_mangled}"
            self._refuse(field, is_mangled, "was put in scientific notation by a spreadsheet, and its digits are lost")
        elif field in fields.TIMES:
            self._time(field)
        elif field in fields.AMOUNTS:
            value = self._money(field) if field in self.filled else "null::integer"
            self._add(field, value, "is not an amount, is too large, or has an unclear decimal mark")
            limit = AMOUNT_LIMITS[field]
            is_beyond = f"{field}_value >= {limit} or {field}_value <= -{limit}"
            self._refuse(field, f"({is_beyond})", f"is not below the limit of {limit:,}")
            if reading.kind == "rate_deck":
                self._refuse(field, f"{field}_value < 0", "is negative")
        elif field in fields.DURATIONS:
            value = milliseconds_sql(field, reading.duration_format) if field in self.filled else "null::bigint"
            self._add(field, value, "is not a duration")
            self._refuse(field, f"{field}_value < 0", "is negative")
            self._refuse(field, f"{field}_value > {MAX_CALL_MS}", f"is longer than the limit of {MAX_CALL_DAYS} days")
        elif field == "part":
            is_unnumbered = f"part = {literal(fields.UNNUMBERED)}"
            number = rf"case when {is_unnumbered} then '0' when regexp_full_match(part, '\d{{1,6}}') then part end"
            self._add(field, f"({number})::integer", "is not a whole number")
            self.output[field] = f"if({is_unnumbered}, 0, nullif(part_value, 0))"

    def _money(self, field: str) -> str:
        reading, sql_type = self.reading, RAW_COLUMNS[self.reading.kind][field]
        if field == "fees" or (
            field == "charge" and (reading.format in PRESET_FORMATS or "charge 2" in reading.places())
        ):
            is_given = f"{_unless('term', _BLANK)} is not null"
            terms = f"list_filter(string_split({field}, {_BETWEEN_TERMS}), lambda term: {is_given})"
            values = f"list_transform({terms}, lambda term: {money_sql('term', sql_type, reading.money_scale)})"
            total = "if(list_count(terms) = len(terms), coalesce(list_sum(terms), 0), null)"
            return f"try_cast(list_transform([{values}], lambda terms: {total})[1] as {sql_type})"
        value = money_sql(field, sql_type, reading.money_scale)
        return per_minute_sql(value, reading.rate_per_seconds) if field in fields.RATES else value

    def _time(self, field: str) -> None:
        time_format = self.reading.time_format
        first_try = time_format or _USUAL_TIME_FORMATS.get(self.reading.format)
        for depth, columns in enumerate(time_steps(field, first_try, field in self.filled, field in self.iso)):
            self._step(depth, columns)
        self.output[field] = f"{field}_time"
        expected = f"does not fit time_format {time_format}" if time_format else "is not a date or time that exists"
        advice = "" if time_format else ", or needs a time_format"
        self._refuse(field, f"{field}_time is null and {field} is not null", expected + advice)
        if field in fields.CALL_TIMES:
            self._refuse(field, f"{field}_time > timestamp '{LATEST}'", "is too far in the future")
            if field in ("answered_at", "ended_at") and len(self.reading.places().get(field, [])) > 1:
                self.output[field] = f"if({field}_step > 60, null, {field}_time)"  # its time column is empty
            else:
                self._refuse(field, f"{field}_time is not null and {field}_step > 60", "has no time of day")

    def _on_one_clock(self, *times: str) -> None:
        """A row has one `is_utc`, so where only some of its times have an offset the others are converted here."""
        self._step(len(self.steps), {"is_utc": " or ".join(f"{field}_is_utc" for field in times)})
        zone = literal(self.reading.timezone)
        for field in times:
            in_utc = f"make_timestamp(epoch_us(timezone({zone}, {self.output[field]})))"
            is_wall = f"is_utc and not {field}_is_utc and {field}_time is not null"
            self.output[field] = f"if({is_wall}, {in_utc}, {self.output[field]})"

    def _call_log(self) -> None:
        places = self.reading.places()
        date = places.get("initiated_at", [])[:-1]
        for field in ("answered_at", "ended_at"):
            if date and places.get(field, [])[:-1] == date:
                # One date column serves all the times, so a call over midnight seems to end before it starts.
                is_next_day = f"{field}_time < initiated_at_time - interval 2 hour"
                self.output[field] += f" + to_days(if({is_next_day}, 1, 0))"
        self._on_one_clock("initiated_at", "answered_at", "ended_at")
        if "leg_id" in self.filled and "leg_id" not in self.reading.columns and self.reading.format in PLAIN_FORMATS:
            # A column of that name may only count the legs of each call, and would then join unrelated calls.
            self.output["leg_id"] = r"if(regexp_full_match(leg_id, '\d\d?|[A-Za-z]'), null, leg_id)"
        self.output["duration_ms"] = "duration_seconds_value"
        talk = f"epoch_ms({self.output['ended_at']}) - epoch_ms({self.output['answered_at']})"
        # A wall clock goes back an hour when daylight saving ends.
        least = f"if(is_utc or {self.reading.timezone == 'UTC'}, -1000, -3600000)"
        self._refuse("ended_at", f"duration_seconds is null and {talk} < {least}", "is before the answer")
        too_long = f"makes the call longer than the limit of {MAX_CALL_DAYS} days"
        self._refuse("ended_at", f"duration_seconds is null and {talk} > {MAX_CALL_MS}", too_long)

    def _vendor_cdr(self) -> None:
        self.output |= {
            "is_utc": "connected_at_is_utc",
            "time_step_s": "least(connected_at_step, 60)",
            "duration_ms": "duration_seconds_value",
            "billed_seconds": "try_cast((billed_seconds_value + 500) // 1000 as integer)",
        }
        if given := [name for name in (*fields.DURATIONS, "charge", "fees") if name in self.filled]:
            # A vendor lists its failed calls too, often with no time. An empty cell beside a time proves nothing.
            are_nought = " and ".join(f"({name} is null or {name}_value is not distinct from 0)" for name in given)
            is_stated = " or ".join(f"{name} is not null" for name in given)
            never = ", ".join(map(literal, _NEVER + _EPOCH_ZERO))
            self.holds_nothing = f"{are_nought} and ({is_stated} or connected_at is null or connected_at in ({never}))"
        seconds = "greatest(coalesce(billed_seconds_value, duration_seconds_value) // 1000, 1)"
        cause = f"is not below the limit of {CHARGE_LIMIT_A_SECOND:,} for each second of the call"
        # Few charges are large enough to be worth the second test.
        limit = CHARGE_LIMIT_A_SECOND
        self._refuse("charge", f"if(charge_value >= {limit}, charge_value / {seconds} >= {limit}, false)", cause)
        if self.reading.duration_format != "minutes":
            cause = "is not whole; talk time belongs under duration_seconds"
            self._refuse("billed_seconds", "billed_seconds_value % 1000 <> 0", cause)
        if self.reading.columns.keys() & set(fields.DURATIONS):
            no_seconds = "duration_seconds is null and billed_seconds is null and charge_value <> 0"
            self._refuse("charge", no_seconds, "is for a call whose seconds are empty")

    def _rate_deck(self) -> None:
        has_no_rate = f"coalesce({', '.join(f'{field}_value' for field in fields.RATES[:-1])}) is null"
        self._check_prefix()
        self.checks.append((f"not says_deleted and {has_no_rate}", "'rate is empty'"))
        pair = r"'^(\d{1,4})(?:\.0+)? ?s?(?: *[/+:x-] *(\d{1,4}) ?s?)?$'"
        for field in ("increments", "first_increment", "next_increment"):
            parts = f"regexp_extract({field}, {pair}, ['first', 'next'])"
            cause = "is not seconds, such as 6 or 30/6; a spreadsheet may have made a date of it"
            self._add(field, f"if(regexp_matches({field}, {pair}), {parts}, null)", cause)
        first = "first_increment_value.first, increments_value.first"
        following = (
            "nullif(next_increment_value.next, ''), next_increment_value.first, "
            "nullif(first_increment_value.next, ''), nullif(increments_value.next, ''), increments_value.first"
        )
        # Decks write 0 for an increment that they leave to the contract. But 60/0 is one price for the whole call.
        self.output["first_increment"] = f"nullif(coalesce({first})::integer, 0)"
        self.output["next_increment"] = (
            f"nullif(coalesce({following})::integer, if(coalesce({first})::integer > 0, -1, 0))"
        )
        seconds = r"nullif(regexp_extract(from_second, '^(\d{1,6})(?:[.,]0+)? ?s?$', 1), '')::integer"
        self._add("from_second", seconds, "is not a whole number of seconds")
        self._refuse(
            "maximum_charge", "nullif(maximum_charge_value, 0) < minimum_charge_value", "is below minimum_charge"
        )
        self._date_prefix(has_no_rate)

    def _destination_codes(self) -> None:
        self._check_prefix()
        self._date_prefix("(effective_from is null)")

    def _check_prefix(self) -> None:
        cause = "is not the start of an E.164 number"
        self._refuse("prefix", "starts_with(prefix, '0')", f"{cause}; see prefix_country_code")
        self._refuse("prefix", r"not regexp_full_match(prefix, '[1-9]\d{0,14}')", cause)

    def _date_prefix(self, has_no_rate: str) -> None:
        self.output["effective_to"] = f"""case
            when effective_to_time > timestamp '{LATEST}' then null
            when effective_to_step > 60 then effective_to_time + interval 1 day
            else effective_to_time
        end"""
        self._on_one_clock("effective_from", "effective_to")
        is_backwards = f"{self.output['effective_to']} < {self.output['effective_from']}"
        self._refuse("effective_to", is_backwards, "is before effective_from")
        # Some decks repeat a deleted code's old row, and give the day of its deletion as that row's end.
        starts, ends = self.output["effective_from"], self.output["effective_to"]
        is_old_row = f"not {has_no_rate} and {ends} is not null and {ends} is distinct from {starts}"
        self.output["is_deleted"] = f"says_deleted and not ({is_old_row})"
        ends_only = f"says_deleted and {has_no_rate} and {starts} is null"
        self.output["effective_from"] = f"if({ends_only}, {ends}, {starts})"
        self.output["effective_to"] = f"if({ends_only} or says_deleted and {ends} = {starts}, null, {ends})"

    def _invoice(self) -> None:
        cause = f"is not one of {', '.join(get_args(LineType))}; say which it is with `words` under columns.line_type"
        self._add("line_type", "known_type", cause)
        self._refuse("period_end", "period_end_time::date < period_start_time::date", "is before period_start")
        self.output |= {
            "currency": "upper(currency)",
            "is_type_guessed": "line_type is null",
            # A line whose quantity or price is a word is still a charge.
            "quantity": decimal_sql("quantity", QUANTITY),
            "unit_price": self._money("unit_price"),
        }
        if self.reading.default_period:
            months_back = int(self.reading.default_period == "previous_month")
            first = f"date_trunc('month', issued_on_time) - interval {months_back} month"
            self.output["period_start"] = f"coalesce(period_start_time, {first})"
            self.output["period_end"] = f"coalesce(period_end_time, last_day({first}))"

    def _usage_log(self) -> None:
        value = decimal_sql("quantity", QUANTITY) if "quantity" in self.filled else "null::integer"
        self._add("quantity", value, "is not a number")
        self._refuse("quantity", "quantity_value < 0", "is negative")
        self._refuse("occurred_at", f"occurred_at_time > timestamp '{LATEST}'", "is too far in the future")
        self._refuse("unit", "length(unit) > 40", "is too long to be a unit's name")
        self.output |= {"is_utc": "occurred_at_is_utc", "unit": "lower(unit)"}

    def _inventory(self) -> None:
        self._refuse("number", r"not regexp_matches(number, '\d')", "is not a phone number")
        self._refuse("held_until", "held_until_time::date < held_from_time::date", "is before held_from")


def _unless(field: str, empty: tuple[str, ...]) -> str:
    return f"if({field} in ({', '.join(map(literal, empty))}), null, {field})"
