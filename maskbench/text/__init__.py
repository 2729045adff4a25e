"""Read and write text files, and word values for people."""
