"""Statistics, rankings and rulings on claims, from results alone."""
