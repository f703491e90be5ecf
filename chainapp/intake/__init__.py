"""Reading what analysts receive: files, rows, pages and feeds. Nothing here touches the database."""
