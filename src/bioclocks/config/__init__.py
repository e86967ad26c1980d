"""The study file, typed and checked before any job starts."""
