"""What can be read off the code and the objects of a game, without searching."""
