"""Users' rules: their globals fixed, what they read worked out, and their slips caught."""
