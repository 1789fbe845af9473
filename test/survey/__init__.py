"""Runs PostgreSQL's built-in functions on awkward values, to find out which of them a source may compute."""
