"""A dispute's life in the ledger: frozen when its pack is sent, then answered, escalated and credited."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_UP, Decimal
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from reconciler.audit.arguments import Author
from reconciler.errors import UsageError
from reconciler.ledger import now
from reconciler.ledger.claim_lists import add_list, digest_of, read_list
from reconciler.outputs.disputes.drafts import SENT, claims_of, find_draft
from reconciler.settings.types import suggestion
from reconciler.text import money, printable
from reconciler.workspace import Workspace

STATES = ("sent", "answered", "accepted", "rejected", "credited", "withdrawn")
ANSWERS = ("answered", "accepted", "rejected")
_LOGGED = ("invoice_id", "invoiced_on", "invoiced_amount", "currency", "folder", "manifest_sha256")


class Pack(NamedTuple):
    """One that was sent. An escalation is a later pack of the same dispute, and so claims no money of its own."""

    dispute: sqlite3.Row
    escalation: sqlite3.Row | None = None  # the event of its sending

    @property
    def reference(self) -> str:
        return str(self.escalation["escalation_id"] if self.escalation else self.dispute["dispute_id"])

    @property
    def folder(self) -> str:
        return str(self.escalation["kept_as"] if self.escalation else self.dispute["folder"])

    @property
    def key(self) -> tuple[str, str]:
        return self.dispute["vendor"], self.dispute["dispute_id"]

    def claims(self, ledger: sqlite3.Connection) -> pa.Table:
        if self.escalation:
            return read_list(ledger, "escalated_claims", event_id=self.escalation["event_id"])
        return read_list(ledger, "dispute_claims", vendor=self.key[0], dispute_id=self.key[1])

    def events(self, ledger: sqlite3.Connection) -> list[sqlite3.Row]:
        """Of the whole dispute."""
        query = "select * from dispute_events where vendor = ? and dispute_id = ? order by event_id"
        return ledger.execute(query, self.key).fetchall()


def find_pack(ledger: sqlite3.Connection, vendor: str, reference: str) -> Pack:
    query = "select * from dispute_events where vendor = ? and escalation_id = ? and state = 'escalated'"
    escalation = ledger.execute(query, [vendor, reference]).fetchone()
    query = "select * from disputes where vendor = ? and dispute_id = ?"
    dispute = ledger.execute(query, [vendor, escalation["dispute_id"] if escalation else reference]).fetchone()
    if dispute is None:
        raise _unknown(ledger, vendor, reference)
    pack = Pack(dispute, escalation)
    if any(event["state"] == "withdrawn" for event in pack.events(ledger)):
        raise UsageError(printable(f"{pack.key[1]} was withdrawn. To claim its money again, write a new pack."))
    return pack


def _unknown(ledger: sqlite3.Connection, vendor: str, reference: str) -> UsageError:
    query = (
        f"select pack_id from ({SENT}) where vendor = :v union select dispute_id from local_drafts where vendor = :v"
    )
    known = [name for (name,) in ledger.execute(query, {"v": vendor})]
    if reference in known:
        return UsageError(printable(f"{reference} is not recorded as sent yet. Track it as sent first."))
    hint = suggestion(reference, known) if known else f"no pack has been written for {vendor} yet"
    return UsageError(printable(f"There is no dispute {reference} with {vendor}; {hint}"))


@dataclass(frozen=True)
class Tracker:
    """Records one event, inside the caller's transaction. `send` and `note` say in a sentence what they recorded."""

    workspace: Workspace
    ledger: sqlite3.Connection
    author: Author
    on: date

    def send(self, vendor: str, reference: str, folder: Path | None) -> str:
        query = f"select folder from ({SENT}) where vendor = ? and pack_id = ?"
        if sent := self.ledger.execute(query, [vendor, reference]).fetchone():
            raise UsageError(printable(f"{reference} is already recorded as sent. Its copy is in {sent['folder']}"))
        if (draft := find_draft(self.ledger, vendor, reference, folder)) is None:
            raise _unknown(self.ledger, vendor, reference)
        claims, event = claims_of(self.workspace, draft), {"amount": draft["claimed_amount"]}
        if draft["escalates"]:
            event |= {"escalation_id": reference, "kept_as": draft["folder"], "sha256": draft["manifest_sha256"]}
            self.record(find_pack(self.ledger, vendor, draft["escalates"]), "escalated", event, claims)
        else:
            self.ledger.execute(
                """insert into disputes
                select vendor, dispute_id, invoice_id, invoiced_on, currency, invoiced_amount, claimed_amount, folder,
                    manifest_sha256
                from local_drafts where draft_id = ?""",
                [draft["draft_id"]],
            )
            add_list(self.ledger, "dispute_claims", claims, vendor=vendor, dispute_id=reference)
            pack = find_pack(self.ledger, vendor, reference)
            self.record(pack, "sent", event, logged={"claims_sha256": draft["claims_sha256"]})
        return (
            f"Recorded {reference} as sent on {self.on}, for {money(Decimal(draft['claimed_amount']))} "
            f"{draft['currency']}. A copy is kept in {self.workspace.root / draft['folder']}"
        )

    def note(self, pack: Pack, state: str, given: Decimal | None, due_on: date | None) -> str:
        """Of a pack as a whole."""
        if pack.escalation and (given is not None or state not in ANSWERS):
            raise UsageError(
                printable(f"{pack.reference} is a part of the dispute {pack.key[1]}. ")
                + "Record a total, a credit or a withdrawal under that reference."
            )
        events = pack.events(self.ledger)
        amount = _amount(pack, events, state, given)
        self.record(pack, state, {"amount": None if amount is None else f"{amount:f}", "due_on": due_on})
        sentence = f"Recorded {pack.reference} as {state} on {self.on}"
        sentence += "." if amount is None else f", for {money(amount)} {pack.dispute['currency']}."
        if state in ANSWERS and not pack.escalation and any(each["kept_as"] for each in events):
            sentence += " This replaces all earlier answers to this dispute and its escalations."
        return sentence

    def record(
        self,
        pack: Pack,
        state: str,
        columns: Mapping[str, object],
        claims: pa.Table | None = None,
        logged: Mapping[str, object] = {},
    ) -> None:
        """`claims` are those that the event answers or escalates, and `logged` goes in the audit log alone."""
        event: dict[str, object] = {"vendor": pack.key[0], "dispute_id": pack.key[1], "state": state}
        event |= {"happened_on": self.on, "escalation_id": pack.escalation and pack.reference, **columns}
        event = {name: None if value is None else str(value) for name, value in event.items()}
        author = self.author
        row = event | {"recorded_by": author.by, "recorded_at": now()}
        row |= {"reason": author.reason, "reference": author.reference}
        statement = f"insert into dispute_events ({', '.join(row)}) values ({', '.join('?' * len(row))})"
        event["event_id"] = self.ledger.execute(statement, [*row.values()]).lastrowid
        if claims is not None:
            add_list(self.ledger, f"{state}_claims", claims, event_id=event["event_id"])
            event["claims_sha256"] = digest_of([claims])
        author.audit(self.workspace, f"dispute_{state}", {**event, **{k: pack.dispute[k] for k in _LOGGED}, **logged})


def _amount(pack: Pack, events: list[sqlite3.Row], state: str, given: Decimal | None) -> Decimal | None:
    claimed = Decimal(pack.escalation["amount"] if pack.escalation else pack.dispute["claimed_amount"])
    if state in ("rejected", "withdrawn"):
        return None
    if given is None:
        answers = [event for event in events if event["state"] in (*ANSWERS, "escalated")]
        if state != "credited" or not answers:
            return claimed
        if answers[-1]["state"] == "answered" or answers[-1]["escalation_id"]:
            raise UsageError("This dispute was answered claim by claim. Give the total credited so far with --amount.")
        return Decimal(answers[-1]["amount"] or claimed)
    if given > claimed.quantize(Decimal("0.01"), ROUND_UP):
        currency = pack.dispute["currency"]
        raise UsageError(f"--amount {given} is more than the {money(claimed)} {currency} that was claimed.")
    if given == 0 and state == "accepted":
        raise UsageError("If the vendor accepted nothing, track the dispute as rejected.")
    return given
