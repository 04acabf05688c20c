"""The public functions, one module a job. `gdviz` itself hands them out."""
