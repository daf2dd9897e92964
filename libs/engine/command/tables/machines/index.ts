/** Programs that administer the machine on which they run. */
import type { Table } from '../row.js';
import { accounts } from './accounts.js';
import { boot } from './boot.js';
import { bulkDeletion } from './bulk-deletion.js';
import { cmdlets } from './cmdlets.js';
import { desktopPackages } from './desktop-packages.js';
import { devices } from './devices.js';
import { disks } from './disks.js';
import { firewalls } from './firewalls.js';
import { git } from './git.js';
import { harmlessVerbs } from './harmless-verbs.js';
import { logsAndJobs } from './logs-and-jobs.js';
import { macos } from './macos.js';
import { networking } from './networking.js';
import { packages } from './packages.js';
import { security } from './security.js';
import { serviceManagers } from './service-managers.js';
import { settings } from './settings.js';
import { systemContainers } from './system-containers.js';
import { versionControl } from './version-control.js';
import { virtualMachines } from './virtual-machines.js';
import { volumes } from './volumes.js';
import { windows } from './windows.js';

export const machineTables: readonly Table[] = [
  accounts,
  boot,
  bulkDeletion,
  cmdlets,
  desktopPackages,
  devices,
  disks,
  firewalls,
  git,
  harmlessVerbs,
  logsAndJobs,
  macos,
  networking,
  packages,
  security,
  serviceManagers,
  settings,
  systemContainers,
  versionControl,
  virtualMachines,
  volumes,
  windows,
];
