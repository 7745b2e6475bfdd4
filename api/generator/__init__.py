"""Turns the descriptions in api/ into C, Fortran, Python and the reference. api/README.md is the guide."""
