"""The panes of the Words screen."""
