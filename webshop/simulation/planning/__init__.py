"""How many households a design needs. docs/reference/simulation.md describes the method."""
