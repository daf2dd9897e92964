/** Builds the console. */
