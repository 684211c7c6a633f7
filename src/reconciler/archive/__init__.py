"""Moves finished billing cycles out of the working set, and back."""
