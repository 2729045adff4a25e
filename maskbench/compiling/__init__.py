"""Compile a problem's Cython files."""
