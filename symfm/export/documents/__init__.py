"""Templates, escaping and pdflatex: what every document is made with."""
