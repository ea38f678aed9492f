"""This module holds the dark strip with the emblem, which Welcome and Home share."""

from tkinter import ttk

from ...picture.poster import emblem
from ..screen import Screen


class ScreenWithSidebar(Screen):
    """A `ScreenWithSidebar` is a screen that can have the dark strip at its left."""

    def sidebar(self) -> ttk.Frame:
        """Makes and packs the strip with the emblem at its top, and returns it for the screen to fill."""
        px = self.px
        strip = ttk.Frame(self, style="Night.TFrame", padding=(px(16), px(12)))
        strip.pack(side="left", fill="y")
        self._emblem = self.theme.photo(emblem(px(30)))
        ttk.Label(strip, image=self._emblem, style="Night.TLabel").pack(pady=(0, px(8)))
        return strip
