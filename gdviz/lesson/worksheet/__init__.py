"""An exercise on a run's first iterations, and its key, as text, Markdown or pages."""
