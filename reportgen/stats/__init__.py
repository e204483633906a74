"""Statistics: numpy in, numpy out. Nothing here knows of files, configs or pages."""
