"""The messages between maskbench's own process and its workers."""
