"""What an admin sees of the learning. Every query here reads a bounded number of rows."""
