"""One file for each page, whose `fill` names its tables and sentences."""
