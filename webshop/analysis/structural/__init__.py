"""Structural equation models, by ML and WLSMV. `fitting.sem` is the way in."""
