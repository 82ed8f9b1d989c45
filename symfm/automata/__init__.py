"""Problems, machines, their files, and their spread and error."""
