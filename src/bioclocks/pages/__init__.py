"""Pages for one person: single HTML files that work offline."""
