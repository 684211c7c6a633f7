"""The chain of evidence: the audit log, legal holds, and checking both against what is kept."""
