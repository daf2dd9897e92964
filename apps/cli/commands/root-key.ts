/** `gatehouse root-key`: the operator lists and rotates the installation's root keys. */
import type { Command } from 'commander';
import type { Rotation } from '#contract';
import { asOperator } from '../connection.js';
import { present, presentList } from '../output.js';

function rotationText({ number, tenants, pending_tenants }: Rotation): string {
  return [
    `Root key ${number} is in use. The logs of ${tenants} tenant(s) record it, and their tokens are encrypted with it.`,
    ...(pending_tenants.length > 0
      ? [`These could not be reached, and a worker's next scheduled run sees to them: ${pending_tenants.join(', ')}.`]
      : []),
    'Grants, sign-ins and older exports stay valid, and auditors and pinned hooks can keep the key that they have.',
    'An auditor who verifies with version 0.1.0 needs the new signing key, or a newer version.',
    'If the old key leaked, that is not enough: replace the stored tokens, and give auditors and pinned hooks the new signing key.',
  ].join('\n');
}

export function register(command: Command): void {
  command.addHelpText('after', '\nThese need the operator key, in GATEHOUSE_OPERATOR_KEY or GATEHOUSE_KEY.');
  command
    .command('list', { isDefault: true })
    .description('list the root keys, with when each was in use')
    .action(async () => {
      const { items } = await asOperator().rootKeys.list();
      presentList(command, items, { KEY: 'number', STATE: 'state', STARTED: 'started_at', RETIRED: 'retired_at' }, '');
    });
  command
    .command('rotate')
    .description('encrypt, hash and sign with a new root key from now on')
    .action(async () => present(command, await asOperator().rootKeys.rotate(), rotationText));
}
