"""The error that users see."""


class UserError(Exception):
    """Something that the user can put right. It is shown as one line, with no traceback."""

    exit_code = 1


class NothingFound(UserError):
    """A page was read, and states no record. The text says why."""
