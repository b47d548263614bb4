"""The speed benchmark and the fault drill. docs/performance.md gives the method."""
