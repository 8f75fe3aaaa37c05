"""Simulated households, which take the same way through `journey` as real ones."""
