"""A form that scrolls, but only where the window has too little room for it."""

import tkinter as tk
from tkinter import ttk

_STEPS = 10  # of the wheel, to a screenful


class Scroller(ttk.Frame):
    """Widgets go in `content`. It is as wide as the scroller, or else `width` at most and centred.

    With `tallest`, the scroller asks for the height of its content, up to that. A canvas would not do for this,
    since it stops laying out whatever is out of its view.
    """

    def __init__(self, parent: tk.Misc, width: int = 0, tallest: int = 0) -> None:
        super().__init__(parent)
        self._width = width
        self._tallest = tallest
        self._top = 0  # how much of the content is above the view
        self.content = ttk.Frame(self)
        self._bar = ttk.Scrollbar(self, command=self._dragged, takefocus=False)
        for widget in (self, self.content):
            widget.bind("<Configure>", lambda _: self._fit())

    @property
    def scrolls(self) -> bool:
        return self.content.winfo_reqheight() > (self._tallest or self.winfo_height())

    def _fit(self) -> None:
        needed, height, room = self.content.winfo_reqheight(), self.winfo_height(), self.winfo_width()
        if self._tallest:
            self.configure(height=min(needed, self._tallest))
        if self.scrolls:
            self._top = max(0, min(self._top, needed - height))
            self._bar.place(relx=1, anchor="ne", relheight=1)
            self._bar.set(self._top / needed, (self._top + height) / needed)
            room -= self._bar.winfo_reqwidth()
        else:
            self._top = 0
            self._bar.place_forget()
        width = min(room, self._width or room)
        self.content.place(x=(room - width) // 2, y=-self._top, width=width)

    def _scroll_to(self, top: float) -> None:
        self._top = round(top)
        self._fit()

    def _dragged(self, how: str, amount: str, unit: str = "") -> None:
        if how == "moveto":
            self._scroll_to(float(amount) * self.content.winfo_reqheight())
        else:
            self.scroll_by(float(amount) * _STEPS if unit == "pages" else float(amount))

    def scroll_by(self, steps: float) -> None:
        self._scroll_to(self._top + steps * self.winfo_height() / _STEPS)

    def bring_into_view(self, widget: tk.Misc) -> None:
        top = widget.winfo_rooty() - self.winfo_rooty()
        below = top + widget.winfo_height() - self.winfo_height()
        if top < 0:
            self._scroll_to(self._top + top)
        elif below > 0:
            self._scroll_to(self._top + below)


def follow_wheel_and_focus(root: tk.Tk) -> None:
    """The events come to the widget inside a scroller, and never to the scroller itself."""

    def wheel(event: "tk.Event[tk.Misc]") -> None:
        if scroller := _around(event.widget):
            is_down = event.num == 5 or event.delta < 0
            scroller.scroll_by(1 if is_down else -1)

    def focus(event: "tk.Event[tk.Misc]") -> None:
        if (scroller := _around(event.widget)) and not event.widget.winfo_children():
            scroller.bring_into_view(event.widget)

    for sequence in ("<MouseWheel>", "<Button-4>", "<Button-5>"):
        root.bind(sequence, wheel)
    root.bind("<FocusIn>", focus)


def _around(widget: object) -> Scroller | None:
    while isinstance(widget, tk.Widget):
        if isinstance(widget, Scroller):
            return widget
        widget = widget.master
    return None
