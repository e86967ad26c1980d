"""The Python API: the workflow's own code, on DataFrames."""
