"""Tables as text, CSV, LaTeX and HTML, and comparisons as JSON."""
