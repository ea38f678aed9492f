"""This module keeps an image on a canvas up to date, at little cost."""

import io
import tkinter as tk

from PIL import Image, ImageChops

from .theme import Theme

_STRIP_HEIGHT = 64  # rows of pixels that are compared together


class CanvasPicture:
    """A `CanvasPicture` is an image on a canvas.

    Only the parts that change go to Tk, which is slow to take a large image.
    """

    def __init__(self, canvas: tk.Canvas, theme: Theme) -> None:
        self._canvas = canvas
        self._theme = theme
        self._shown = Image.new("RGB", (0, 0))  # a copy of what Tk holds
        self._photo: tk.PhotoImage | None = None
        self._item = canvas.create_image(0, 0, anchor="nw")

    def show(self, image: Image.Image, left: int, top: int, share: float = 1) -> None:
        """Shows the image at that place.

        If it has the size of the one before, only `share` of it replaces that one, from the top down.
        """
        if self._canvas.coords(self._item) != [left, top]:
            self._canvas.coords(self._item, left, top)
        if self._shown.size != image.size:
            self._shown = image
            self._photo = self._theme.photo(image)
            self._canvas.itemconfigure(self._item, image=self._photo)
            return
        height = round(image.height * share)
        for strip_top in range(0, height, _STRIP_HEIGHT):
            self._update_strip(image, strip_top, min(strip_top + _STRIP_HEIGHT, height))

    def _update_strip(self, image: Image.Image, top: int, bottom: int) -> None:
        """Sends Tk the smallest rectangle that holds all that has changed in these rows of the image."""
        strip = (0, top, image.width, bottom)
        new_strip = image.crop(strip)
        changed_box = ImageChops.difference(self._shown.crop(strip), new_strip).getbbox()
        if not changed_box:
            return
        patch = new_strip.crop(changed_box)
        patch_left, patch_top, _, _ = changed_box
        corner = (patch_left, top + patch_top)
        file = io.BytesIO()
        patch.save(file, "PPM")
        self._canvas.tk.call(self._photo, "put", file.getvalue(), "-format", "ppm", "-to", *corner)
        self._shown.paste(patch, corner)
