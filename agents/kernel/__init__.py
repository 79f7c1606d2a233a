"""The compiled side of an agent: everyone's arrays, and the arithmetic of each stage."""
