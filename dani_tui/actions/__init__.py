"""The table of all that a user can do, and the actions that belong to no one screen."""
