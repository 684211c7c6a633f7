"""What a new version of a file or table left unclear. Each run asks, until a person withdraws or retries a version."""

import sqlite3
from typing import NamedTuple

from reconciler.ledger import now


class Question(NamedTuple):
    batch_id: int
    text: str  # {batch} stands for the batch's number, and {latest} for that of its file's latest version
    needs_a_person: bool
    while_status: str | None = None  # the question lapses when the batch has any other status


_OPEN = """
    select asked.feed, asked.file, question, needs_a_person, asked.batch_id, max(version.batch_id)
    from local_questions
    join batches as asked using (batch_id)
    join batches as version on version.feed = asked.feed and version.file = asked.file
    where coalesce(while_status, asked.status) = asked.status and not exists (
        select 1 from batch_decisions join batches as decided using (batch_id)
        where decided.feed = asked.feed and decided.file = asked.file and decided_at > asked_at
    )
    group by asked.batch_id
    having asked.status <> 'duplicate' or asked.batch_id = max(version.batch_id)"""


def ask(ledger: sqlite3.Connection, question: Question) -> None:
    """Inside the caller's transaction. Reading a batch again does not reopen a question that was answered."""
    ledger.execute(
        """insert into local_questions values (?, ?, ?, ?, ?) on conflict do update set
            question = excluded.question, needs_a_person = excluded.needs_a_person,
            while_status = excluded.while_status, asked_at = excluded.asked_at
        where while_status is null or while_status is not excluded.while_status""",
        [*question, now()],
    )


def open_questions(ledger: sqlite3.Connection) -> set[tuple[str, str, str, bool]]:
    """As rows of collection_problems."""
    return {
        (feed, file, text.replace("{batch}", str(batch_id)).replace("{latest}", str(latest)), bool(needs_a_person))
        for feed, file, text, needs_a_person, batch_id, latest in ledger.execute(_OPEN)
    }
