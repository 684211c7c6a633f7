"""`reconciler compare`: why two sets of call records have different totals. The rules are in `sql/`."""
