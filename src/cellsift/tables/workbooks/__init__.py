"""Workbooks: calamine reads the values, and a copy is made by editing the XML in place."""
