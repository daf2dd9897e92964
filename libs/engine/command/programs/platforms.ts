/** The tools that manage code, containers, clouds, the machine and agents, with their rules. */
import type { Rule } from '../../rule.js';
import type { Tool } from '../program.js';
import { ansible } from './clouds/ansible.js';
import { aws } from './clouds/aws.js';
import { providers } from './clouds/providers.js';
import { provisioningTools } from './clouds/provisioning.js';
import { infrastructureRules, serviceRules } from './clouds/rules.js';
import { storageTools } from './clouds/storage.js';
import { clusterTools } from './containers/clusters.js';
import { dockerTools } from './containers/docker.js';
import { kubectl } from './containers/kubectl.js';
import { machineTools } from './containers/machines.js';
import { containerRules } from './containers/run.js';
import { gateRules, gateTools } from './agents.js';
import { diskRules, diskTools } from './machine/disks.js';
import { firewallRules, firewallTools } from './machine/firewalls.js';
import { serviceTools } from './machine/services.js';
import { volumeTools } from './machine/volumes.js';
import { forges } from './version-control/code-hosts.js';
import { bfg, git, gitPrograms } from './version-control/git.js';
import { otherVersionControl } from './version-control/other-systems.js';
import { gitRules, printsCredential } from './version-control/rules.js';

export const platformTools: readonly Tool[] = [
  git,
  gitPrograms,
  bfg,
  forges,
  ...otherVersionControl,
  ...dockerTools,
  kubectl,
  ...clusterTools,
  ...machineTools,
  aws,
  providers,
  ...storageTools,
  ...provisioningTools,
  ansible,
  ...serviceTools,
  ...firewallTools,
  ...diskTools,
  ...volumeTools,
  ...gateTools,
];

export const platformRules: readonly Rule[] = [
  ...[gitRules, containerRules, infrastructureRules, serviceRules, firewallRules, diskRules, gateRules].flatMap(
    (rules) => Object.values<Rule>(rules),
  ),
  printsCredential,
];
