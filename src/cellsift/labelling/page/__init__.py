"""The labelling page: a Flask application on this machine's loopback address."""
