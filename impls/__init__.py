"""The built-in problems, one folder each. They use only maskbench.contract.

The modules beside this file keep the names that version 1.0 taught working.
"""
