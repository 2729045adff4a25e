"""The built-in problems, one folder each. They use only maskbench.contract."""
