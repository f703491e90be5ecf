"""One service a file. Every `Service` class in this package is found without being listed anywhere."""
