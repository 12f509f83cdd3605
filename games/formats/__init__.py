"""The readers of the files that people bring, one format a file."""
