/** The tables of compliance. */
export const compliance = 'select 1';
