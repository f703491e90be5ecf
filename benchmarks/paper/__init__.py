"""The experiments of Nicart et al. (ICTAI 2016), on MUC-4."""
