"""Kill parts of a working desk, and count what is lost or done twice."""
