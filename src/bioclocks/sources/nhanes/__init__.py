"""NHANES from 1999 on, from CDC's files to one tidy table."""
