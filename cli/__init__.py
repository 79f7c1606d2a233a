"""The `belief-samples` command: a module for each subcommand, light to import."""

# The exit status after Ctrl-C, as shells report it.
INTERRUPTED = 130
