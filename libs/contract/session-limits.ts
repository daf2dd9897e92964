/** How much a note may hold. Apart from the schemas, so that the engine does not load them. */
export const MAX_NOTED_ACTIVITIES = 64;
export const MAX_NOTED_FINDINGS = 20;
export const MAX_NOTED_TARGETS = 64;
export const MAX_SUPPOSED_NOTES = 1024;
