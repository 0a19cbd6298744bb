"""The `genefunc` command, one module per subcommand."""
