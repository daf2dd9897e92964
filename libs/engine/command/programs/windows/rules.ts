/** The dangers that only Windows has. For the rest its tools use the same rules as their Unix kin. */
import { rule } from '../../rules.js';

export const windowsRules = {
  encodedCommand: rule('remote-code', 'encoded', 'A PowerShell command given in base64.'),
  recovery: rule('disk', 'recovery', 'Deleting shadow copies, restore points or backups, or wiping free space.'),
  registryDelete: rule('system-config', 'registry-delete', 'Deleting registry keys or values.'),
  registryWrite: rule(
    'system-config',
    'registry-write',
    'Importing into the registry, or writing machine-wide or start-up keys.',
  ),
  scheduledTask: rule('system-config', 'scheduled-task', 'Adding, changing or removing a scheduled task.'),
  protection: rule(
    'system-config',
    'windows-protection',
    'Weakening Defender or the execution policy, or erasing an event log.',
  ),
} as const;
