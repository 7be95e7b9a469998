"""Optimizers, the plan of a run, a trainer that can be stepped, and what it leaves behind."""
