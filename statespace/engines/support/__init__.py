"""Data structures and helpers that the engines share."""
