/** The Windows registry, through reg.exe and through PowerShell. */
import type { Word } from '../../invocation.js';
import type { Program, Report } from '../../program.js';
import { cmdlet } from './cmdlet.js';
import { itemsOf } from './listings.js';
import { windowsProgram } from './switches.js';

const hive = /(?:^|[\\/])(?:hk(?:lm|cu|cr|u|cc):|(?:microsoft\.powershell\.core.)?registry::)/i;
/** Keys of the whole machine, and a user's keys that start programs or set policy. */
const sensitive =
  /\b(?:hklm|hkcr|hkey_local_machine|hkey_classes_root)\b|[\\/](?:run(?:once)?|winlogon|policies|environment|command processor)(?:[\\/]|$)/i;
const secretHive = /^(?:hklm|hkey_local_machine)\\(?:sam|security|system)$/i;

export const isRegistryKey = (path: string): boolean => hive.test(path);

export function deletesKey(key: Word, report: Report): void {
  report.danger('system-config.registry-delete', `Deletes from the registry at ${key.text}; this cannot be undone.`, [
    key,
  ]);
}

export function writesKey(key: Word, report: Report): void {
  if (!sensitive.test(key.text)) return;
  const reason = `Changes how Windows starts or behaves, through the registry key ${key.text}.`;
  report.danger('system-config.registry-write', reason, [key]);
}

export const registryPrograms: readonly Program[] = [
  windowsProgram(
    'reg',
    ({ operands: [verb, key] }, report) => {
      const action = verb?.text.toLowerCase();
      if (!verb || !key) return;
      if (action === 'delete') deletesKey(key, report);
      else if (action === 'add') writesKey(key, report);
      else if (action === 'import' || action === 'restore') {
        report.danger('system-config.registry-write', `Loads unseen settings into the registry (${key.text}).`, [verb]);
      } else if ((action === 'save' || action === 'export') && secretHive.test(key.text)) {
        const reason = `Copies ${key.text}, which holds the machine's password hashes and keys.`;
        report.danger('credentials.secret-store', reason, [key]);
      }
    },
    { queries: /^query\b/ },
  ),
  windowsProgram('regedit', (switches, report) => {
    const [file] = switches.operands;
    if (file && !switches.has('e'))
      report.danger('system-config.registry-write', `Loads unseen settings into the registry (${file.text}).`, [file]);
  }),
  windowsProgram('setx', (switches, report) => {
    const machine = switches.find('m');
    if (machine)
      report.danger(
        'system-config.setting',
        `Sets ${switches.operands[0]?.text ?? 'a variable'} for every user and service of this machine.`,
        [machine],
      );
  }),
  cmdlet(
    'remove-itemproperty clear-itemproperty clear-item',
    'path|literalpath@ name@',
    (parameters, report, invocation) => {
      for (const { path } of itemsOf(parameters.values('path'), invocation)) {
        if (invocation.program !== 'clear-item' || isRegistryKey(path.text)) deletesKey(path, report);
      }
    },
  ),
  cmdlet(
    'set-itemproperty new-itemproperty',
    'path|literalpath@ name@ value@ type|propertytype=',
    (parameters, report) => {
      for (const key of parameters.values('path')) writesKey(key, report);
    },
  ),
];
