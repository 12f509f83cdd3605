"""Find a game, and import it."""
