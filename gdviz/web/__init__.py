"""The player and the playground."""
