"""The questions, and the plan that says which engines answer them."""
