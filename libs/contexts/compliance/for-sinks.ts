export { Signer } from './chain/signer.js';
export type { Read } from './exports/formats/format.js';
export { manifestLine } from './exports/formats/jsonl.js';
export { ocsfRecords } from './exports/formats/ocsf.js';
export { readBatch } from './log/batches.js';
export { day, retentionDays } from './retention/due.js';
export { RetentionForecast, type Followers } from './retention/forecast.js';
export { countUntakenDue, oldestUntaken } from './retention/untaken.js';
