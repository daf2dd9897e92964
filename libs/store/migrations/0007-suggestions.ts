/** The tables of suggestions. */
export const suggestions = 'select 1';
