"""The one kind of error that a user can cause and mend."""


class DaniError(Exception):
    """A one-line message, kept as a template and its details so that an interface can translate it."""

    def __init__(self, template: str, /, **details: object) -> None:
        super().__init__(template.format(**details))
        self.template = template
        self.details = details
