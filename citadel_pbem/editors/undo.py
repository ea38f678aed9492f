"""This module gives undo and redo to any draft."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Undoable(Generic[T]):
    """An `Undoable` holds a draft's current value, with those that undo and redo lead to. It saves each change."""

    def __init__(self, value: T) -> None:
        self._value = value
        self.past: list[T] = []
        self.future: list[T] = []

    def undo(self) -> None:
        self._restore(source=self.past, target=self.future)

    def redo(self) -> None:
        self._restore(source=self.future, target=self.past)

    def _change_to(self, value: T) -> None:
        """Makes this the current value, as a step that can be undone."""
        before = self._value
        self._save_and_set(value)
        if value != before:
            self.past.append(before)
            self.future.clear()

    def _restore(self, source: list[T], target: list[T]) -> None:
        """Takes the newest value of `source`, if it has one, and puts the current value on `target`."""
        if source:
            before = self._value
            self._save_and_set(source[-1])
            source.pop()
            target.append(before)

    def _save_and_set(self, value: T) -> None:
        """Saves the value, and then makes it the current one.

        A change that cannot be saved is not made, so that what is signed is always what is shown.
        """
        self._save(value)
        self._value = value
        self._after_change()

    def _save(self, value: T) -> None:
        """Writes the value to the profile. Each kind of draft says how."""
        raise NotImplementedError

    def _after_change(self) -> None:
        """Works out again whatever follows from the current value."""
