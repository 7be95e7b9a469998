"""Colours, marks and layout. Pure functions from numbers to styled lines, shared by the app and the command line."""
