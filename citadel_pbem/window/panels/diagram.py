"""This module shows the diagram of the six levels and their doorways."""

import tkinter as tk
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ...picture.diagram import diagram, level_at_height
from ...picture.pen import NIGHT
from ...picture.scene import Scene
from ..widgets.theme import Theme

_SMALLEST_DRAWN = 60  # as a width or a height


class _Content(NamedTuple):
    """A `_Content` is all that the diagram is drawn from, apart from its size."""

    scene: Scene
    level: int
    notes: Mapping[int, str]


class Diagram(tk.Canvas):
    """A `Diagram` shows how the levels join. A click on a level calls `on_level` with its number."""

    def __init__(self, parent: tk.Misc, theme: Theme, on_level: Callable[[int], object]) -> None:
        super().__init__(parent, background=NIGHT, highlightthickness=0, cursor="hand2")
        self.configure(width=theme.px(350), height=theme.px(150))
        self._theme = theme
        self._content: _Content | None = None
        self._photo: tk.PhotoImage | None = None  # Tk shows an image only while we keep it.
        self.bind("<Configure>", lambda _: self._draw())
        self.bind("<Map>", lambda _: self._draw())
        self.bind("<Button-1>", lambda event: on_level(level_at_height(event.y, self.winfo_height())))

    def show(self, scene: Scene | None, level: int = 0, notes: Mapping[int, str] = {}) -> None:
        """Shows the scene's doorways. `level` is the one in view, and `notes` say in a few words what a level lacks."""
        content = None
        if scene:
            # Trails and aims are not drawn, so a change in them must not cost a new picture.
            bare_scene = scene._replace(faces=dict(scene.faces), trails=(), aims=())
            content = _Content(bare_scene, level, dict(notes))
        if content != self._content:
            self._content = content
            self._draw()

    def _draw(self) -> None:
        self.delete("all")
        width = self.winfo_width()
        height = self.winfo_height()
        has_room = min(width, height) >= self._theme.px(_SMALLEST_DRAWN)
        if self._content and self.winfo_ismapped() and has_room:
            scene, level, notes = self._content
            self._photo = self._theme.photo(diagram(scene, width, height, level, notes))
            self.create_image(0, 0, image=self._photo, anchor="nw")
