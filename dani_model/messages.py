"""What the model has to tell its user, kept as a template and its details so that an interface can translate it."""


class Note:
    """One line about something that happened. A detail may be another note.

    No template names an option, a key or a screen. Where the last sentence asks the user to act, the detail `remedy`
    says on what (a setting, a reading option, "test"…), and each interface adds its own way to do that.
    """

    def __init__(self, template: str, /, **details: object) -> None:
        self.template = template
        self.details = details

    def __str__(self) -> str:
        return self.template.format(**self.details)

    def __repr__(self) -> str:
        return f"Note({str(self)!r})"


class DaniError(Exception):
    """A mistake that the user can mend."""

    def __init__(self, template: str, /, **details: object) -> None:
        self.note = Note(template, **details)
        super().__init__(str(self.note))
