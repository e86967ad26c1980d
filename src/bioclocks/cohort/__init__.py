"""Any source to one canonical table: names, units, outcomes, filters and the split."""
