/** The shapes of channels. */
export {};
