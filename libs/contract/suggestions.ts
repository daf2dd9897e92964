/** The shapes of suggestions. */
export {};
