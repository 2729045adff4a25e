"""Read the text of an input, or what a program printed, as values of a problem's types."""
