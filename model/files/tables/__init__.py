"""Networks in delimited text and sheets: lists of ties, and matrices."""
