"""The diagram of the six levels and their doorways. A click on a level goes there."""

import tkinter as tk
from collections.abc import Callable, Mapping

from ...picture.diagram import diagram, level_at_height
from ...picture.scene import Scene
from ...picture.style import NIGHT
from ..widgets.theme import Theme


class Diagram(tk.Canvas):
    def __init__(self, parent: tk.Misc, theme: Theme, on_level: Callable[[int], object]) -> None:
        super().__init__(parent, background=NIGHT, highlightthickness=0, cursor="hand2")
        self.configure(width=theme.px(350), height=theme.px(150))
        self.theme = theme
        self._shown: tuple[Scene, int, Mapping[int, str]] | None = None
        self.bind("<Configure>", lambda _: self._draw())
        self.bind("<Map>", lambda _: self._draw())
        self.bind("<Button-1>", lambda event: on_level(level_at_height(event.y, self.winfo_height())))

    def show(self, scene: Scene | None, level: int = 0, notes: Mapping[int, str] = {}) -> None:
        """`level` is the one in view, and `notes` say in a few words what a level lacks."""
        shown = (scene._replace(faces=dict(scene.faces), trails=(), aims=()), level, dict(notes)) if scene else None
        if shown != self._shown:
            self._shown = shown
            self._draw()

    def _draw(self) -> None:
        self.delete("all")
        width, height = self.winfo_width(), self.winfo_height()
        if self._shown and self.winfo_ismapped() and min(width, height) >= self.theme.px(60):
            scene, level, notes = self._shown
            self._photo = self.theme.photo(diagram(scene, width, height, level, notes))
            self.create_image(0, 0, image=self._photo, anchor="nw")
