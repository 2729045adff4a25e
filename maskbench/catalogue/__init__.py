"""Find problems and their variants, and make them ready to import."""
