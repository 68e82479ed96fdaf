"""Builds the site: MkDocs pages, the front end, and Python for the browser."""
