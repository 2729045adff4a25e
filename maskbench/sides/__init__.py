"""A side is one version of a project as CI would see it: a clean checkout, installed in an environment of its own.

The gate and history compare two sides. `check`, `run` and `why` use the working tree's side for a bench file.
"""
