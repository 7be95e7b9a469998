"""The panel that leads a learner through a lesson, and what it knows."""
