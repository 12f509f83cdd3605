"""One state as a picture, and where on it each move is made."""
