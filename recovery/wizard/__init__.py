"""A battle's state, the steps that are due, and playing them."""
