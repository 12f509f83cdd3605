"""The graph of a game's states, with the value of each."""
