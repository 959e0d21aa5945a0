"""One module for each thing that a user sets out to do. The app and the command line only call these."""
