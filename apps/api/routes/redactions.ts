/** The routes of redactions. */
export const redactionControllers = [];
