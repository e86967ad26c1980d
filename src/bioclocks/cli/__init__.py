"""The `bioclocks` command."""
