"""Internal. A view in, a Pillow image or text out."""
