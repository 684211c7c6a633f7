"""SQL that reads a time: by the feed's own pattern first, and by the other common spellings where that fails."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.sql import literal

EARLIEST, LATEST = "1971-01-01", "2200-01-01"

_ZONES = {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "cet": 1, "cest": 2}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_PARTS = ["a", "b", "c", "hour", "minute", "second", "fraction", "half", "zone", "sign", "hours", "minutes"]
_SPELLED = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
    r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/. ]+(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4})\.?"
    r"(?:(?:[t ,_:-]+| at )(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)? *(?:([ap])\.?m\.?)?)?"
    rf" *(z|utc|gmt|{'|'.join(_ZONES)})? *(?:([+-])(\d\d?):?(\d\d)?)?$"
)
# As in `10:00:00 PST 2026-03-05` and `Thu Mar 5 10:00:00 2026`.
_CLOCK_NOT_LAST = (
    r"^((?:[a-z]{3} )?[a-z]{3} \d\d? |)"
    rf"(\d\d?:\d\d[\d:.]*(?: [ap]m)?(?: (?:utc|gmt|{'|'.join(_ZONES)}))?) (\w.*\d)$"
)
_SECONDS_BEFORE_1970 = 62_167_219_200  # since the year 0, from which Erlang programs such as Kazoo count


def _plausible(time: str) -> str:
    return f"case when {time} between timestamp '{EARLIEST}' and timestamp '{LATEST}' then {time} end"


def _let(value: str, name: str, body: str) -> str:
    return f"list_transform([{value}], lambda {name}: {body})[1]"


def _epoch(text: str) -> str:
    """Seconds, milliseconds or microseconds, told apart by size."""
    return f"""case
        when regexp_full_match({text}, '\\d{{9,10}}') then make_timestamp({text}::bigint * 1000000)
        when regexp_full_match({text}, '\\d{{10}}[.,]\\d+')
            then make_timestamp(rpad(replace(replace({text}, '.', ''), ',', ''), 16, '0')::bigint)
        when regexp_full_match({text}, '1\\d{{12}}') then make_timestamp({text}::bigint * 1000)
        when regexp_full_match({text}, '1\\d{{15}}') then make_timestamp({text}::bigint)
    end"""


def _respelled(text: str) -> str:
    """Any spelling that is understood, as ISO 8601 text. Needs the file's `day_first`."""
    compact = rf"regexp_replace({text}, '^(\d{{4}})(\d\d)(\d\d)($|[Tt _-]|\d{{4}})', '\1-\2-\3 \4')"
    clock = rf"regexp_replace({compact}, '^(\d{{4}}-\d\d-\d\d)[Tt _-]+(\d\d)(\d\d)(\d\d)?', '\1 \2:\3:\4')"
    spaced = rf"trim(regexp_replace(lower({clock}), '[\s\x{{a0}}\x{{202f}}]+|:$', ' ', 'g'))"
    tidy = rf"regexp_replace({spaced}, '{_CLOCK_NOT_LAST}', '\1\3 \2')"
    is_day_first = """case
        when p.a >= 'a' then false
        when p.b >= 'a' then true
        when day_first is not null then day_first
        when try_cast(p.a as integer) > 12 then true
        when try_cast(p.b as integer) > 12 or try_cast(p.a as integer) = try_cast(p.b as integer) then false
    end"""
    date = f"""case
        when length(p.a) = 4 and p.a < 'a' then [p.a, p.b, p.c]
        when length(p.c) in (2, 4) then case {is_day_first}
            when true then [p.c, p.b, p.a] when false then [p.c, p.a, p.b]
        end
    end"""
    iso_date = _let(
        date,
        "d",
        f"""case when length(d[1]) = 4 then '' when d[1] < '70' then '20' else '19' end || d[1] || '-' || lpad(
            case when d[2] < 'a' then d[2] else list_position({_MONTHS.split()}, left(d[2], 3))::varchar end, 2, '0'
        ) || '-' || case when length(d[3]) <= 2 then lpad(d[3], 2, '0') end""",
    )
    hour = """case
        when p.half = '' then p.hour
        when try_cast(p.hour as integer) <= 12
            then (try_cast(p.hour as integer) % 12 + if(p.half = 'p', 12, 0))::varchar
    end"""
    named = " ".join(f"when p.zone = '{name}' then '{hours:+03}:00'" for name, hours in _ZONES.items())
    zone = f"""case
        when p.sign <> '' then p.sign || lpad(p.hours, 2, '0') || ':' || lpad(p.minutes, 2, '0')
        when p.zone = '' then '' {named} else 'Z'
    end"""
    seconds = "if(p.second = '', '', ':' || p.second) || if(p.fraction = '', '', '.' || p.fraction)"
    iso = f"{iso_date} || if(p.hour = '', '', ' ' || lpad({hour}, 2, '0') || ':' || p.minute || {seconds} || {zone})"
    # A spreadsheet counts days from the end of 1899.
    serial = f"timestamp '1899-12-30' + to_seconds(round(replace({text}, ',', '.')::double * 86400)::bigint)"
    return f"""case
        when regexp_full_match({text}, '[3-6]\\d{{4}}') then ({serial})::date::varchar
        when regexp_full_match({text}, '[3-6]\\d{{4}}[.,]\\d+') then ({serial})::varchar
        when regexp_full_match({text}, '1\\d{{9}}([.,]\\d+|\\d{{3}}|\\d{{6}})?') then ({_epoch(text)})::varchar || 'Z'
        when regexp_full_match({text}, '6[34]\\d{{9}}')
            then make_timestamp(({text}::bigint - {_SECONDS_BEFORE_1970}) * 1000000)::varchar || 'Z'
        else {_let(f"regexp_extract({tidy}, {literal(_SPELLED)}, {_PARTS})", "p", iso)}
    end"""


def _iso_offset_minutes(text: str) -> str:
    """Null where the text has no offset."""
    return f"""case
        when {text} is null or strlen({text}) <= 16 or (strlen({text}) = 19 and {text} like '%:__:__') then null
        when suffix({text}, 'Z') then 0
        when {text} like '%:%+__:__' or {text} like '%:%-__:__' then
            if({text} like '%-__:__', -1, 1)
            * (try_cast({text}[-5:-4] as integer) * 60 + try_cast({text}[-2:] as integer))
        when suffix({text}, '+00') then 0
    end"""


_ISO = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d|\+00)?)?"


def is_all_iso(column: pa.ChunkedArray) -> bool:
    return bool(pc.all(pc.match_substring_regex(column, f"^({_ISO})?$")).as_py())


def time_steps(field: str, time_format: str | None, is_filled: bool, is_iso: bool = False) -> list[dict[str, str]]:
    """Successive columns that end in `<field>_time`, `_is_utc` and `_step`: 1, 60 or 86400 s, as finely as written."""
    own, iso, offset = f"{field}_own", f"{field}_iso", f"{field}_offset"
    if time_format == "epoch":
        by_format, is_utc, step = _epoch(field), "true", 1
    elif time_format:
        by_format = f"try(try_strptime({field}, {literal(time_format)}))"
        if re.search("%[zZ]", time_format):
            by_format = f"make_timestamp(epoch_us({by_format}))"
        if order := re.search(r"%-?([dm])[-/. ]%-?[dm][-/. ]%[Yy]", time_format):
            # The file's own dates can show that a spreadsheet has swapped the day and month.
            by_format = f"case when day_first is distinct from {order[1] == 'm'} then {by_format} end"
        is_utc = str(bool(re.search("%[zZ]|(Z|UTC|GMT)$", time_format)))
        step = 1 if re.search("%-?S", time_format) else 60 if re.search("%-?M", time_format) else 86400
    else:
        has_z = f"strlen({field}) = 20 and {field} like '____-__-_____:__:__Z'"
        by_format = f"if({field} like '____-__-_____:__:__' or {has_z}, try_cast({field} as timestamp), null)"
        is_utc, step = f"strlen({field}) = 20", 1
    wall = f"""case
        when {offset} is null then {iso}
        when suffix({iso}, 'Z') then {iso}[:-2] when {iso} like '%:__' then {iso}[:-7] else {iso}[:-4]
    end"""
    if not is_filled:
        return [{f"{field}_time": "null::timestamp", f"{field}_is_utc": "false", f"{field}_step": "1"}]
    return [
        {f"{field}_tried": by_format},
        {own: _plausible(f"{field}_tried")},
        {
            iso: f"""case
                when {own} is not null or {field} is null then null
                when regexp_full_match({field}, '{_ISO}') then {field}
                else {"null" if is_iso else _respelled(field)}
            end"""
        },
        {offset: _iso_offset_minutes(iso)},
        {f"{field}_wall": f"try_cast({wall} as timestamp)"},
        {
            f"{field}_time": f"""case
                when {own} is not null then {own}
                when {field}_wall < timestamp '{EARLIEST}' then null
                when coalesce({offset}, 0) = 0 then {field}_wall
                when abs({offset}) <= 15 * 60 then {field}_wall - to_minutes({offset})
            end""",
            f"{field}_is_utc": f"if({own} is not null, {is_utc}, {offset} is not null)",
            f"{field}_step": f"""case
                when {own} is not null then {step}
                when {iso} like '________________:%' then 1 when strlen({iso}) > 10 then 60 else 86400
            end""",
        },
    ]
