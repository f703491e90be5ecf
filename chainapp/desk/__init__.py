"""What a desk does with its stored documents and events."""
