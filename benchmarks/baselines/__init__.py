"""The detectors that cellsift is compared with."""
