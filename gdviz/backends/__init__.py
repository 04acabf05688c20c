"""From marks to pixels, SVG and PDF. Only this part knows matplotlib."""
