"""What is being typed counts before anything is saved, run or exported."""

from PySide6.QtWidgets import QApplication, QLineEdit


class TypedField(QLineEdit):
    """A field whose text counts only once it is committed."""

    def commit(self) -> bool:
        """Take what was typed, or say what is wrong with it and return False."""
        raise NotImplementedError


def commit_typing() -> bool:
    """Take what is being typed in any of the windows. False if some of it is not acceptable."""
    fields = [window.focusWidget() for window in QApplication.topLevelWidgets() if window.isVisible()]
    return all([field.commit() for field in fields if isinstance(field, TypedField)])  # noqa: C419 - every one must commit
