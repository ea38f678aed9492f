"""The dark strip with the emblem, which Welcome and Home share."""

from tkinter import ttk

from ...picture.poster import emblem
from ..screen import Screen


class WithSidebar(Screen):
    def sidebar(self) -> ttk.Frame:
        px = self.px
        strip = ttk.Frame(self, style="Night.TFrame", padding=(px(16), px(12)))
        strip.pack(side="left", fill="y")
        self._emblem = self.theme.photo(emblem(px(30)))
        ttk.Label(strip, image=self._emblem, style="Night.TLabel").pack(pady=(0, px(8)))
        return strip
