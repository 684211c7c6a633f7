"""Checks a phone company's vendor bills against its own call logs."""
