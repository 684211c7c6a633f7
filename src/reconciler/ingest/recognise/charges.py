"""Tells a record's charge from its rate, its fees and its total."""

from reconciler.ingest.recognise.columns import Column, typical
from reconciler.ingest.recognise.draft import Draft, listed
from reconciler.ingest.recognise.vocabulary import words_in


def likely_charges(draft: Draft) -> list[Column]:
    """Those with amounts first, and a total after its parts."""
    named = sorted(draft.named("charge"), key=lambda c: (not any(c.amounts), not draft.is_sure(c), _is_total(c)))
    unnamed = sorted(filter(_is_small_money, draft.unnamed()), key=lambda column: column.is_in_tenths)
    return [column for column in named if column.filled] or unnamed or named


def _is_small_money(column: Column) -> bool:
    return column.is_money and typical(column.amounts) < (1 if column.name else 5)


def _is_total(column: Column) -> bool:
    return "total" in words_in(column.name)


def take_charge(draft: Draft, lengths: list[float | None]) -> None:
    candidates = [column for column in likely_charges(draft) if not draft.is_used(column)]
    if not candidates:
        return
    fees = [column for column in draft.named("fees") if any(column.amounts)]
    if any(_grows_with(column, lengths) for column in candidates if column in draft.matches):
        candidates = [column for column in candidates if _grows_with(column, lengths) is not False]
    if candidates[0] in draft.matches:
        charge = candidates[0]
        draft.take("charge", charge)
    else:
        # A rate stays the same however long the call, and a charge does not.
        candidates = [column for column in candidates if _grows_with(column, lengths) is not False] or candidates
        draft.guess("charge", charge := candidates[0])
    candidates += [c for c in draft.unnamed() if c not in candidates and c.is_money and _grows_with(c, lengths)]
    extras = [*fees, *draft.named("connect_fee", "other_money")]
    # A column that is zero in these rows may hold the charge of another kind of call in the next file.
    rivals = [other for other in candidates[1:] if any(other.amounts) or other in draft.matches]
    if rivals := [other for other in rivals if not _is_sum(other, charge, extras) or not any(other.amounts)]:
        draft.ask(
            f"Is charge in {listed([charge, *rivals])}? The feed has the first. The charge is what the deck prices, "
            "without fees and tax. To add several columns together, list them: `charge: [A, B]`."
        )
    if _grows_with(charge, lengths) is False:
        draft.ask(f"Is {charge} each call's charge? It does not grow with the call's length, so it may be a rate.")
    if 2 * sum(amount < 0 for amount in charge.amounts if amount) > sum(map(bool, charge.amounts)):
        draft.ask(f"Are the amounts in {charge} refunds? Negative charges are read as refunds.")
    if fees and _is_total(charge):
        draft.ask(f"Does {charge} include {listed(fees, 'and')}? The charge is compared with the deck, so it must not.")
    draft.take("fees", *fees)
    for column in draft.named("connect_fee"):
        if any(column.amounts):
            draft.ask(f"Does {charge} include {column}? If not, list both columns under `charge`.")


def _is_sum(total: Column, charge: Column, extras: list[Column]) -> bool:
    """Of the charge alone, or of the charge and all that is listed beside it."""

    def equals(terms: list[Column]) -> bool:
        rows = zip(total.amounts, *(term.amounts for term in terms), strict=True)
        return all(abs((whole or 0) - sum(filter(None, parts))) < 1e-6 for whole, *parts in rows)

    return equals([charge]) or equals([charge, *extras])


def _grows_with(charge: Column, lengths: list[float | None]) -> bool | None:
    """None where the calls are too few or too alike to tell."""
    calls = sorted(
        (length, abs(amount)) for length, amount in zip(lengths, charge.amounts, strict=False) if length and amount
    )
    third = max(len(calls) // 3, 1)
    short, long = calls[:third], calls[-third:]
    if len(calls) < 2 or typical(n for n, _ in long) < 2 * max(typical(n for n, _ in short), 60):
        return None
    return typical(amount for _, amount in long) > 1.2 * typical(amount for _, amount in short)
