"""The list of lessons, and the panel that leads a learner through one."""
