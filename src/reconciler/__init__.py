"""Checks a phone company's vendor bills against its own call logs."""

__version__ = "0.4.0"
