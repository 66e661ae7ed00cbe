"""The errors that all of these formats share."""

from statmill.model.errors import Cause, DocumentError


def damaged() -> DocumentError:
    return DocumentError(Cause.DAMAGED, "is cut off or damaged. Download or copy it again.")


def locked() -> DocumentError:
    return DocumentError(
        Cause.PASSWORD, "is password-protected. Save a copy without the password and run again."
    )
