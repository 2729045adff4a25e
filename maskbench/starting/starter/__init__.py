"""What `maskbench init` copies."""
