/** What an agent needs to go on working, and a bundle can answer. */
const offlineRoutes = [
  'POST /v1/decisions',
  'POST /v1/evaluations',
  'POST /v1/outcomes',
  'POST /v1/redactions',
  'GET /v1/sandbox',
] as const;

export type OfflineRoute = (typeof offlineRoutes)[number];

export const offlineRoute = (method: string, path: string): OfflineRoute | undefined =>
  offlineRoutes.find((route) => route === `${method} ${path}`);
