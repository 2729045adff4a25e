"""Find problems, their variants and bench files. Nothing here runs them."""
