import sys

if not sys.flags.safe_path:
    # Python has put the working folder first, where a project's own build.py would stand in for a library of ours.
    sys.path.append(sys.path.pop(0))

from maskbench.cli import main

main()
