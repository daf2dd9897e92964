/** The tables of suggestions. */
export interface SuggestionsTables {}
