/** The tables of compliance. */
export interface ComplianceTables {}
