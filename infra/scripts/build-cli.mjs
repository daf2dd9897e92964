/** Bundles the commands that must start quickly. */
