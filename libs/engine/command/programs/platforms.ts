/** The programs that manage code, containers, clouds, the machine and agents, with their rules. */
import type { Program } from '../program.js';
import { ansible } from './clouds/ansible.js';
import { aws } from './clouds/aws.js';
import { providers } from './clouds/providers.js';
import { provisioningPrograms } from './clouds/provisioning.js';
import { storagePrograms } from './clouds/storage.js';
import { clusterPrograms } from './containers/clusters.js';
import { dockerPrograms } from './containers/docker.js';
import { kubectl } from './containers/kubectl.js';
import { machinePrograms } from './containers/machines.js';
import { agentPrograms } from './agents.js';
import { diskPrograms } from './machine/disks.js';
import { firewallPrograms } from './machine/firewalls.js';
import { servicePrograms } from './machine/services.js';
import { volumePrograms } from './machine/volumes.js';
import { codeHosts } from './version-control/code-hosts.js';
import { bfg, git, gitPrograms } from './version-control/git.js';
import { otherVersionControl } from './version-control/other-systems.js';

export const platformPrograms: readonly Program[] = [
  git,
  gitPrograms,
  bfg,
  codeHosts,
  ...otherVersionControl,
  ...dockerPrograms,
  kubectl,
  ...clusterPrograms,
  ...machinePrograms,
  aws,
  providers,
  ...storagePrograms,
  ...provisioningPrograms,
  ansible,
  ...servicePrograms,
  ...firewallPrograms,
  ...diskPrograms,
  ...volumePrograms,
  ...agentPrograms,
];
