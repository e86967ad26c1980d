"""What the workflow's rules call: the plan of a study, and the steps between its files."""
