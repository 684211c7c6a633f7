"""Builds one shard for a Dask worker: the task comes on standard input, and what was built goes to standard output."""

import pickle
import sys
from contextlib import redirect_stdout

from reconciler.build.runner import run_shard
from reconciler.errors import ReconcilerError

if __name__ == "__main__":
    try:
        with redirect_stdout(sys.stderr):
            built = run_shard(*pickle.load(sys.stdin.buffer))
    except ReconcilerError as error:
        sys.exit(str(error))
    pickle.dump(built, sys.stdout.buffer)
