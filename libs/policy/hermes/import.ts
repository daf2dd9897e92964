/** Turns a Hermes Agent `config.yaml` and `.env` into a policy, and says what became of each key. */
import { presentable } from '../compile.js';
import type { ImportResult } from '../import/report.js';
import { importAllowlist } from './allowlist.js';
import { importApprovals } from './approvals.js';
import { importBlocklist, type FindSharedFile } from './blocklist.js';
import { Draft } from './draft.js';
import { importKeysHermesNeverRead, importSandbox, importSwitches } from './guards.js';
import { CONFIG, HermesSource } from './source.js';
import { reportUnmappedKeys } from './unmapped-keys.js';
import { importUsers } from './users.js';

export function importHermes(config: string, env: string, findSharedFile: FindSharedFile): ImportResult {
  const hermes = new HermesSource(config, env);
  if (hermes.problems.length > 0) return { ok: false, errors: presentable(hermes.problems) };

  const draft = new Draft(hermes.variables);
  importApprovals(hermes, draft);
  importAllowlist(hermes, draft);
  importUsers(hermes, draft);
  importSandbox(hermes, draft);
  importSwitches(hermes, draft);
  importBlocklist(hermes, draft, findSharedFile);
  importKeysHermesNeverRead(hermes, draft);
  reportUnmappedKeys(hermes, draft);

  const everyPolicy = { path: '', line: 1, file: CONFIG };
  const stricter = 'more commands ask, such as sudo and reading credentials; try yours with `gatehouse approvals test`';
  draft.note('differs', everyPolicy, stricter);
  draft.note('differs', everyPolicy, 'yolo (--yolo, /yolo) counts only if you set approvals.allow_yolo');
  return { ok: true, source: draft.toString(), report: draft.report };
}
