/** The routes of suggestions. */
export const suggestionControllers = [];
