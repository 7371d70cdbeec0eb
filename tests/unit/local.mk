# Unit tests, which "make check" builds and runs.
