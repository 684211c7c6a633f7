"""Knows a preset's files by their start."""

import re

from reconciler.ingest.read.presets.master_csv import first_time_position, named_start
from reconciler.ingest.read.source import Source
from reconciler.records import Kind
from reconciler.settings.reading import mapped_presets

_SIGNATURES = {
    "freeswitch_xml": r"<cdr[\s>]",
    "freeswitch_json": r'"variables"\s*:\s*\{',
    "twilio": r'(?i)\bparent_?call_?sid\b|"sid"\s*:\s*"CA|(?s:\A(?=.*\bprice_?unit\b)(?=.*\bstart_?time\b))',
    "cucm": r"^\W*cdrRecordType\b",
    "flowroute": r"\bcost_subtotal\b",
    "ribbon": r"^(START|STOP|ATTEMPT),[^,]*,0x",
    "avaya": r"(?i)\bParty1_?Device\b|^(?:[^,;\t\n]*[,;\t]){4}\W?[IO]\W(?:[^,;\t\n]*[,;\t]){6,7}\W?[ETV]\d{3}",
    "3cx": r"(?i)\btime.answered\b.*\bdial.no\b",
    "3cx_log": r'^"?Call \d+"?([,;\t])[^,;\t]*\1["\d:.]*\1"?\d(?:[^,;\t]*\1){3}"?[A-Za-z]\w+"?\1',
    "3cx_report": r"(?i)\bCall Time\b.*\bCaller ID\b.*\bDestination\b.*\bRinging\W+Talking\W+Totals\b",
    "vicidial": r"\bcall_date\W+phone_number_dialed\W+status\b",
    "teams": r'"licenseCapability"\s*:',
    "kamailio_acc": r'^(\d+\W+)?"?(INVITE|BYE)"?[|,;\t]',
}
_CARRIERS = ("teams", "twilio", "flowroute", "tap3")


def preset_of(source: Source) -> str | None:
    if source.is_text and re.match(rb"[\x61\x62][\x80-\x84].{0,4}[\x64\x5f]", source.start, re.DOTALL):
        return "tap3"
    opening = source.opening()
    mapped: dict[str, str] = {name: preset["signature"] for name, preset in mapped_presets().items()}
    for name, signature in (_SIGNATURES | mapped).items():
        if re.search(signature, opening[:20_000], re.MULTILINE):
            return name
    if named_start(opening):
        return "freepbx"
    position = first_time_position(opening)
    if position in (9, 10) and re.search(r"\b(DOCUMENTATION|BILLING|OMIT|ANSWERED|NO ANSWER)\b", opening):
        return "asterisk"
    is_freeswitch = position and re.search(r"\b(NORMAL_CLEARING|USER_BUSY|ORIGINATOR_CANCEL)\b", opening)
    # With a header, the names say more than a template's order does.
    return "freeswitch_csv" if is_freeswitch and not re.search(r"(?i)billsec|duration", opening[:2000]) else None


def usual_kind(preset: str) -> Kind:
    kind: Kind = "vendor_cdr" if preset in _CARRIERS else mapped_presets().get(preset, {}).get("kind", "call_log")
    return kind
