"""Arrays in, small typed results out. Nothing here knows of tables, files or markers."""
