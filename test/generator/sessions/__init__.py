"""Generates whole sessions, and compares each step with the same step on local tables."""
