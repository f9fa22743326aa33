@rem The npm scripts use exec so that a signal to npm reaches Muster. This stands in for it on Windows.
@%*
