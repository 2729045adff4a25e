"""Ask the operating system about this machine and its processes, and run other programs. Any process may use this."""
