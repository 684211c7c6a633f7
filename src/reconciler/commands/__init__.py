"""One module per command. Each has `GROUP`, `add_arguments(parser)` and `main(arguments) -> ExitStatus`.

The first line of a module's docstring is the command's line in `reconciler --help`, under the heading in `GROUP`.
The whole docstring opens the command's own help.
"""

# In the order of the work.
GROUPS = (
    "Get started",
    "Load and check",
    "Review the claims",
    "Dispute and close",
    "Share the results",
    "Keep the records",
)
