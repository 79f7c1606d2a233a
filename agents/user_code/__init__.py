"""Users' rules: fixing their globals, finding what they read, and catching their mistakes."""
