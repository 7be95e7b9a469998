"""The vocabulary as points in space."""
