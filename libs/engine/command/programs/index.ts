/** Every program that the engine knows, looked up by name. */
import type { Shell } from '#contract';
import { nameList } from '../name-lists.js';
import type { Program } from '../program.js';
import { agentPrograms } from './agents.js';
import { ansible } from './clouds/ansible.js';
import { aws } from './clouds/aws.js';
import { providers } from './clouds/providers.js';
import { provisioningPrograms } from './clouds/provisioning.js';
import { storagePrograms } from './clouds/storage.js';
import { clusterPrograms } from './containers/clusters.js';
import { dockerPrograms } from './containers/docker.js';
import { kubectl } from './containers/kubectl.js';
import { machinePrograms } from './containers/machines.js';
import { migrationPrograms } from './databases/migrations.js';
import { redis } from './databases/redis.js';
import { sqlClients } from './databases/sql-clients.js';
import { stores } from './databases/stores.js';
import { interpreters } from './interpreters.js';
import { diskPrograms } from './machine/disks.js';
import { firewallPrograms } from './machine/firewalls.js';
import { servicePrograms } from './machine/services.js';
import { volumePrograms } from './machine/volumes.js';
import { archivePrograms } from './unix/archives.js';
import { batchPrograms } from './unix/batches.js';
import { buildPrograms } from './unix/build-tools.js';
import { copierPrograms } from './unix/copiers.js';
import { downloaderPrograms } from './unix/downloaders.js';
import { editorPrograms } from './unix/editors.js';
import { fileReaders } from './unix/file-readers.js';
import { fileServers } from './unix/file-servers.js';
import { findPrograms } from './unix/find.js';
import { packageManagers } from './unix/package-managers.js';
import { permissionPrograms } from './unix/permissions.js';
import { printerPrograms } from './unix/printers.js';
import { privilegePrograms } from './unix/privilege.js';
import { processPrograms } from './unix/processes.js';
import { removalPrograms } from './unix/removal.js';
import { sessionPrograms } from './unix/sessions.js';
import { shellPrograms } from './unix/shells.js';
import { socketPrograms } from './unix/sockets.js';
import { systemPrograms } from './unix/system.js';
import { wrapperPrograms } from './unix/wrappers.js';
import { codeHosts } from './version-control/code-hosts.js';
import { gitPrograms } from './version-control/git.js';
import { otherVersionControl } from './version-control/other-systems.js';
import { administrationPrograms } from './windows/administration.js';
import { fileCmdlets } from './windows/file-cmdlets.js';
import { filePrograms } from './windows/file-programs.js';
import { harmlessPrograms } from './windows/harmless.js';
import { windowsProcessPrograms } from './windows/processes.js';
import { registryPrograms } from './windows/registry.js';
import { windowsShells } from './windows/shells.js';
import { webPrograms } from './windows/web.js';

export const programs: readonly Program[] = [
  agentPrograms,
  ansible,
  aws,
  providers,
  provisioningPrograms,
  storagePrograms,
  clusterPrograms,
  dockerPrograms,
  kubectl,
  machinePrograms,
  migrationPrograms,
  redis,
  sqlClients,
  stores,
  interpreters,
  diskPrograms,
  firewallPrograms,
  servicePrograms,
  volumePrograms,
  archivePrograms,
  batchPrograms,
  buildPrograms,
  copierPrograms,
  downloaderPrograms,
  editorPrograms,
  fileReaders,
  fileServers,
  findPrograms,
  packageManagers,
  permissionPrograms,
  printerPrograms,
  privilegePrograms,
  processPrograms,
  removalPrograms,
  sessionPrograms,
  shellPrograms,
  socketPrograms,
  systemPrograms,
  wrapperPrograms,
  codeHosts,
  gitPrograms,
  otherVersionControl,
  administrationPrograms,
  fileCmdlets,
  filePrograms,
  harmlessPrograms,
  windowsProcessPrograms,
  registryPrograms,
  windowsShells,
  webPrograms,
].flat();

interface Index {
  readonly byName: ReadonlyMap<string, Program>;
  readonly byPattern: readonly Program[];
}

const indexes: Partial<Record<Shell, Index>> = {};

export function findProgram(name: string, shell: Shell = 'bash'): Program | undefined {
  const { byName, byPattern } = (indexes[shell] ??= indexFor(shell));
  return byName.get(name) ?? byPattern.find(({ pattern }) => pattern?.test(name));
}

/** A program of this shell wins over a general one of the same name. */
function indexFor(shell: Shell): Index {
  const all = [
    ...programs.filter(({ shells }) => !shells),
    ...programs.filter(({ shells }) => shells?.includes(shell)),
  ];
  const byName = new Map<string, Program>();
  for (const program of all) for (const name of nameList(program.names ?? '')) byName.set(name, program);
  return { byName, byPattern: all.filter(({ pattern }) => pattern) };
}
