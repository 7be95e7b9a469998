"""What surrounds the screens: the top and bottom lines, the help and the palette."""
