/** Checks exports with nothing but the files. It loads no server code. */
export type { NotReplayed, Reason, ReplayReport, Sample } from '../replay/report.js';
export { readPublicKeys } from './signature.js';
export { manifestOf, verifyExport, type EventReader, type Verification } from './verify-export.js';
export { verifySeries, type ExportFile, type SeriesVerification } from './verify-series.js';

/** On demand, since a plain verification has no use for the engine. */
export const loadReplay = () => import('../replay/replay.js');
