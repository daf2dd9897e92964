/** The guards for URLs, paths, secrets, content and containers. */
export {};
