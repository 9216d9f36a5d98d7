"""Read and write one number, date, null marker, shape or word, for the whole product."""
