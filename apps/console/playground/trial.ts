/** What the playground's form holds, and the dry run that it stands for. */
import type { Action, EvaluationRequest } from '#client';
import { backends } from '../access/backends.js';
import { oneOf } from '../shell/address.js';

export const kinds = { command: 'Command', url: 'URL', file: 'File' };
export const shells = { bash: 'Bash', powershell: 'PowerShell', cmd: 'cmd' };
export const operations = { read: 'Read', write: 'Write', delete: 'Delete' };

export const blankTrial = {
  kind: 'command',
  text: '',
  shell: 'bash',
  operation: 'read',
  cwd: '',
  fleet: '',
  backend: 'local',
  unattended: false,
  yolo: false,
};
export type Trial = typeof blankTrial;

function actionOf({ kind, text, shell, operation, cwd: folder }: Trial): Action {
  const cwd = folder.trim() || undefined;
  if (kind === 'url') return { kind, url: text.trim() };
  if (kind === 'file') return { kind, operation: oneOf(operations, operation, 'read'), path: text.trim(), cwd };
  return { kind: 'command', command: text, shell: oneOf(shells, shell, 'bash'), cwd };
}

export function requestOf(trial: Trial): EvaluationRequest {
  const { fleet, backend, unattended, yolo } = trial;
  return {
    action: actionOf(trial),
    fleet: fleet || undefined,
    env_type: oneOf(backends, backend, 'local'),
    unattended,
    yolo,
  };
}

/** Undefined for a kind of action that the form has no fields for. */
export function trialOf({
  action,
  fleet = '',
  env_type = 'local',
  unattended = false,
  yolo = false,
}: EvaluationRequest): Trial | undefined {
  const trial = { ...blankTrial, kind: action.kind, fleet, backend: env_type, unattended, yolo };
  if (action.kind === 'url') return { ...trial, text: action.url };
  if (action.kind === 'file')
    return { ...trial, text: action.path, operation: action.operation, cwd: action.cwd ?? '' };
  if (action.kind === 'command')
    return { ...trial, text: action.command, shell: action.shell ?? 'bash', cwd: action.cwd ?? '' };
  return undefined;
}
