"""The worked explanation of a trace: one script, told as scenes, as Markdown or as plain text."""
