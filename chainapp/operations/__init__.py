"""Work that spans the whole desk: teaching from a file, loading the demo, and deleting a document."""
