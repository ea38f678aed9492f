"""Undo and redo, for any draft."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Undoable(Generic[T]):
    """A change that cannot be saved is not made, so that what is signed is always what is shown."""

    def __init__(self, value: T) -> None:
        self._value = value
        self.past: list[T] = []
        self.future: list[T] = []

    def undo(self) -> None:
        self._restore(source=self.past, target=self.future)

    def redo(self) -> None:
        self._restore(source=self.future, target=self.past)

    def _restore(self, source: list[T], target: list[T]) -> None:
        if source:
            self._save(source[-1])
            target.append(self._value)
            self._value = source.pop()
            self._after_change()

    def _change_to(self, value: T) -> None:
        """Make this the current value, as a step that can be undone."""
        self._save(value)
        if value != self._value:
            self.past.append(self._value)
            self.future.clear()
        self._value = value
        self._after_change()

    def _save(self, value: T) -> None:
        raise NotImplementedError

    def _after_change(self) -> None:
        """Work out again whatever follows from the current value."""
