"""One file for each clock. Each has `fit`, and what that returns has `score` and a JSON form."""
