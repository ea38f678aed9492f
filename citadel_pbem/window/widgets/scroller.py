"""This module lets a form scroll, but only where the window has too little room for it."""

import tkinter as tk
from tkinter import ttk

_STEPS_TO_A_PAGE = 10  # A step is one notch of the wheel.


class Scroller(ttk.Frame):
    """A `Scroller` shows its `content` frame, with a scrollbar while that is too tall.

    The content is as wide as the scroller, or else `width` at most and centred. With `tallest`, the scroller asks for
    the height of its content, up to that. A canvas would not do for this, since it stops laying out whatever is out of
    its view.
    """

    def __init__(self, parent: tk.Misc, width: int = 0, tallest: int = 0) -> None:
        super().__init__(parent)
        self._widest = width
        self._tallest = tallest
        self._offset = 0  # how many pixels of the content are above the view
        self.content = ttk.Frame(self)
        self._scrollbar = ttk.Scrollbar(self, command=self._follow_scrollbar, takefocus=False)
        self.bind("<Configure>", lambda _: self._lay_out())
        self.content.bind("<Configure>", lambda _: self._lay_out())

    @property
    def scrolls(self) -> bool:
        """Says whether the content is too tall to show whole."""
        return self.content.winfo_reqheight() > (self._tallest or self.winfo_height())

    def _lay_out(self) -> None:
        """Places the content, and the scrollbar if one is needed."""
        content_height = self.content.winfo_reqheight()
        view_height = self.winfo_height()
        view_width = self.winfo_width()
        if self._tallest:
            self.configure(height=min(content_height, self._tallest))
        if self.scrolls:
            self._offset = max(0, min(self._offset, content_height - view_height))
            self._scrollbar.place(relx=1, anchor="ne", relheight=1)
            self._scrollbar.set(self._offset / content_height, (self._offset + view_height) / content_height)
            view_width -= self._scrollbar.winfo_reqwidth()
        else:
            self._offset = 0
            self._scrollbar.place_forget()
        content_width = min(view_width, self._widest or view_width)
        self.content.place(x=(view_width - content_width) // 2, y=-self._offset, width=content_width)

    def _scroll_to(self, offset: float) -> None:
        self._offset = round(offset)
        self._lay_out()

    def _follow_scrollbar(self, action: str, amount: str, unit: str = "") -> None:
        """Obeys the scrollbar, which says "moveto" and a fraction, or "scroll" and a number of units or pages."""
        if action == "moveto":
            self._scroll_to(float(amount) * self.content.winfo_reqheight())
        elif unit == "pages":
            self.scroll_by(float(amount) * _STEPS_TO_A_PAGE)
        else:
            self.scroll_by(float(amount))

    def scroll_by(self, steps: float = 0, pixels: int = 0) -> None:
        """Scrolls down by that many notches of the wheel, or pixels, and up if they are negative."""
        self._scroll_to(self._offset + steps * self.winfo_height() / _STEPS_TO_A_PAGE + pixels)

    def bring_into_view(self, widget: tk.Misc) -> None:
        """Scrolls just far enough to show a widget of the content."""
        top = widget.winfo_rooty() - self.winfo_rooty()
        overhang = top + widget.winfo_height() - self.winfo_height()
        if top < 0:
            self._scroll_to(self._offset + top)
        elif overhang > 0:
            self._scroll_to(self._offset + overhang)


def follow_wheel_and_focus(root: tk.Tk) -> None:
    """Makes every scroller in the window follow the wheel and the keyboard's focus.

    The bindings are on the window, since the events come to a widget inside a scroller, and never to the scroller.
    """
    is_old_mac = tk.TkVersion < 9 and root.tk.call("tk", "windowingsystem") == "aqua"
    delta_per_notch = 8 if is_old_mac else 120  # There, a trackpad sends a stream of ones.

    def follow_wheel(event: "tk.Event[tk.Misc]") -> None:
        if scroller := _scroller_around(event.widget):
            scroller.scroll_by({4: -1, 5: 1}.get(event.num, -event.delta / delta_per_notch))

    def follow_trackpad(event: "tk.Event[tk.Misc]") -> None:
        if scroller := _scroller_around(event.widget):
            _, up = root.tk.splitlist(root.tk.call("tk::PreciseScrollDeltas", event.delta))
            scroller.scroll_by(pixels=-int(up))

    # X11 under Tk 8.6 reports the wheel as buttons 4 and 5.
    handlers = dict.fromkeys(("MouseWheel", "Button-4", "Button-5"), follow_wheel)
    if tk.TkVersion >= 9:
        handlers["TouchpadScroll"] = follow_trackpad
    for name, handler in handlers.items():
        root.bind(f"<{name}>", handler)
        root.bind(f"<Shift-{name}>", lambda _: None)  # That is sideways.
    for field_class in ("TCombobox", "TSpinbox"):  # Scrolling past one must not change a break-off or a term.
        for sequence in root.bind_class(field_class):
            if any(name in sequence for name in handlers):
                root.unbind_class(field_class, sequence)
    root.bind("<FocusIn>", _follow_focus)


def _follow_focus(event: "tk.Event[tk.Misc]") -> None:
    scroller = _scroller_around(event.widget)
    if scroller and not event.widget.winfo_children():  # The frames around the focused widget get the event too.
        scroller.bring_into_view(event.widget)


def _scroller_around(widget: object) -> Scroller | None:
    """Returns the innermost scroller that is or holds the widget, or None."""
    while isinstance(widget, tk.Widget):
        if isinstance(widget, Scroller):
            return widget
        widget = widget.master
    return None
