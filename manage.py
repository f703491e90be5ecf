#!/usr/bin/env python3
from workers.cli import main

if __name__ == "__main__":
    main()
