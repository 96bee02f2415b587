"""An evaluation as text: for the terminal, for programs, for papers and as a web page."""
