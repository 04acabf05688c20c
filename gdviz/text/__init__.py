"""The words that gdviz shows, by key."""
