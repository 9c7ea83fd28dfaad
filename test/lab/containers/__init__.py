"""Holds the advice for containers against real runtimes. See README.md beside this."""
