"""Simulated vendors, each in one situation from ordinary telecom life. Importing a module registers its situations."""

from situations import contracts, invoices, logs, overcharges, records, unseen, unseen_2

__all__ = ["contracts", "invoices", "logs", "overcharges", "records", "unseen", "unseen_2"]
