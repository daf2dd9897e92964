/** Ansible's ad hoc commands, each judged as the shell command that it amounts to. A playbook is a script file. */
import { literal, withText, type Word } from '../../invocation.js';
import type { Report } from '../../program.js';
import { type Call } from '../call.js';
import { defineProgram } from '../define.js';

const ARGUMENT = /(?<!\S)(\w+)=(?:"([^"]*)"|'([^']*)'|(\S*))/g;
const SERVICE_VERBS: Readonly<Record<string, string>> = { stopped: 'stop', restarted: 'restart' };

function equivalent(module: string, args: Word): (string | Word | undefined)[] {
  const given = new Map(
    [...args.text.matchAll(ARGUMENT)].map(([, name, double, single, bare]) => [name, double ?? single ?? bare ?? '']),
  );
  const value = (...names: string[]) =>
    names.flatMap((name) => (given.has(name) ? [withText(args, given.get(name) ?? '')] : []))[0];
  const state = given.get('state') ?? '';
  const disabled = /^(?:no|false)$/i.test(given.get('enabled') ?? '');
  switch (module) {
    case 'reboot':
    case 'shutdown':
      return [module];
    case 'service':
    case 'systemd':
    case 'systemd_service':
      return ['systemctl', SERVICE_VERBS[state] ?? (disabled ? 'disable' : 'start'), value('name')];
    case 'file':
      return state === 'absent'
        ? ['rm', '-r', value('path', 'dest', 'name')]
        : ['chmod', value('mode'), value('path', 'dest', 'name')];
    case 'copy':
    case 'template':
    case 'lineinfile':
      return ['tee', value('dest', 'path')];
    case 'user':
      return [state === 'absent' ? 'userdel' : 'useradd', value('name')];
    default:
      return [];
  }
}

function adHoc(call: Call, report: Report): void {
  if (call.flag('list-hosts', 'version')) return;
  const module = call.value('module-name')?.text.split('.').at(-1) ?? 'command';
  const become = call.flag('become');
  if (become) call.danger(report, 'privilege.sudo', 'Runs the task as root on every host that it selects.', become);
  report.runsOn(call.operands[0]);
  const args = call.value('args') ?? literal('');
  if (/^(?:command|shell|raw)$/.test(module)) {
    report.evaluates('bash', args, { remote: true });
    return;
  }
  const words = equivalent(module, args).flatMap((word) => (typeof word === 'string' ? literal(word) : (word ?? [])));
  report.runs(words, { remote: true });
}

export const ansible = defineProgram({
  names: 'ansible',
  options: `m|module-name= a|args= i|inventory= l|limit= u|user= e|extra-vars= f|forks= c|connection= b|become become-user=
      private-key= C|check|dry-run`,
  style: { abbreviations: true },
  default: adHoc,
});
