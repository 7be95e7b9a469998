"""What each explanation looks like: from the model's data to lines, for the app and the command line alike."""
