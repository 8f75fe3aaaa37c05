"""How many households a design needs. docs/power.md describes the method."""
