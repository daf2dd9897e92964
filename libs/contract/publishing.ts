/** The shapes of publishing. */
export {};
