"""The Jinja2 templates, stylesheet and script of every output."""
