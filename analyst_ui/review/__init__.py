"""What the review pages show, and the forms that they take."""
