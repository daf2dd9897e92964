/** The tables of notifications. */
export const notifications = 'select 1';
