"""The `belief-samples` command: a module for each subcommand, light to import."""
