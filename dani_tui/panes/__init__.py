"""The four linked panes of the Lab."""
