"""Speed through each interface, as ratios within one run."""
