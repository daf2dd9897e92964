/** The core Unix programs. */
import type { Rule } from '../../../rule.js';
import { coreRules } from '../../rules.js';
import type { Tool } from '../../program.js';
import { archiveTools } from './archives.js';
import { batchTools } from './batches.js';
import { buildTools } from './build-tools.js';
import { copierTools } from './copiers.js';
import { downloaderTools } from './downloaders.js';
import { editorTools } from './editors.js';
import { findTools } from './find.js';
import { launcherTools } from './package-managers.js';
import { permissionTools } from './permissions.js';
import { printerTools } from './printers.js';
import { privilegeTools } from './privilege.js';
import { processTools } from './processes.js';
import { readerTools } from './file-readers.js';
import { removalTools } from './removal.js';
import { rules } from './rules.js';
import { sessionTools } from './sessions.js';
import { shellTools } from './shells.js';
import { socketTools } from './sockets.js';
import { systemTools } from './system.js';
import { wrapperTools } from './wrappers.js';

export const unixTools: readonly Tool[] = [
  ...archiveTools,
  ...batchTools,
  ...buildTools,
  ...copierTools,
  ...downloaderTools,
  ...editorTools,
  ...findTools,
  ...launcherTools,
  ...permissionTools,
  ...printerTools,
  ...privilegeTools,
  ...processTools,
  ...readerTools,
  ...removalTools,
  ...sessionTools,
  ...shellTools,
  ...socketTools,
  ...systemTools,
  ...wrapperTools,
];

export const unixRules: readonly Rule[] = [...Object.values(coreRules), ...Object.values(rules)];
