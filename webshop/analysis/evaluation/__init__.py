"""Recommenders compared offline, on a table of people x items."""
