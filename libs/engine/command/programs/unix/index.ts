/** The core Unix programs. */
import type { Program } from '../../program.js';
import { archivePrograms } from './archives.js';
import { batchPrograms } from './batches.js';
import { buildPrograms } from './build-tools.js';
import { copierPrograms } from './copiers.js';
import { downloaderPrograms } from './downloaders.js';
import { editorPrograms } from './editors.js';
import { findPrograms } from './find.js';
import { packageManagers } from './package-managers.js';
import { permissionPrograms } from './permissions.js';
import { printerPrograms } from './printers.js';
import { privilegePrograms } from './privilege.js';
import { processPrograms } from './processes.js';
import { fileReaders } from './file-readers.js';
import { removalPrograms } from './removal.js';
import { sessionPrograms } from './sessions.js';
import { shellPrograms } from './shells.js';
import { socketPrograms } from './sockets.js';
import { systemPrograms } from './system.js';
import { wrapperPrograms } from './wrappers.js';

export const unixPrograms: readonly Program[] = [
  ...archivePrograms,
  ...batchPrograms,
  ...buildPrograms,
  ...copierPrograms,
  ...downloaderPrograms,
  ...editorPrograms,
  ...findPrograms,
  ...packageManagers,
  ...permissionPrograms,
  ...printerPrograms,
  ...privilegePrograms,
  ...processPrograms,
  ...fileReaders,
  ...removalPrograms,
  ...sessionPrograms,
  ...shellPrograms,
  ...socketPrograms,
  ...systemPrograms,
  ...wrapperPrograms,
];
