/** Apart from the schemas, so that a hook can read it without loading zod. */
export const MAX_UPLOADED_DECISIONS = 100;
