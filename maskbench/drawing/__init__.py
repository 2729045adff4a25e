"""Draw inputs from a problem's generator, so that each can be made again, changed and shrunk."""
