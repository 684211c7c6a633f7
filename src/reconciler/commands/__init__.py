"""One module per command. Each has `add_arguments(parser)` and `main(arguments) -> ExitStatus`."""
