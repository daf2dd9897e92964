/** The shapes of compliance. */
export {};
