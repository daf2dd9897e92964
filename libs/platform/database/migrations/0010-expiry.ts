/** Finds the overdue approvals without reading those that still have time. */
export const expiry = `
  create index approvals_by_expiry on approvals (tenant_id, expires_at, seq) where status = 'pending';
`;
