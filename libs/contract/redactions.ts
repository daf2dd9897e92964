/** The shapes of redactions. */
export {};
