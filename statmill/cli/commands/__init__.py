"""The table of commands, a module for each area."""
