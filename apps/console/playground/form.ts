/** What the playground's form holds, and the dry run that it stands for. */
import type { Action, EvaluationRequest, KeptDecision } from '#client';
import { labelWords } from '#contract';
import { backends } from '../access/backends.js';
import { oneOf } from '../shell/query-params.js';
import { blankWhatIfs, FormProblem, whatIfsOf } from './what-ifs.js';

export const kinds = { command: 'Command', url: 'URL', file: 'File', tool: 'Tool' };
export const shells = { bash: 'Bash', powershell: 'PowerShell', cmd: 'cmd' };
export const operations = { read: 'Read', write: 'Write', delete: 'Delete' };

export const blankForm = {
  kind: 'command',
  text: '',
  shell: 'bash',
  operation: 'read',
  cwd: '',
  content: '',
  realPath: '',
  mode: '',
  resolved: '',
  arguments: '',
  justification: '',
  fleet: '',
  backend: 'local',
  unattended: false,
  unattendedKey: false,
  yolo: false,
  ...blankWhatIfs,
};
export type PlaygroundForm = typeof blankForm;

const given = (text: string) => text.trim() || undefined;

function toolCallOf(text: string, json: string): Action {
  const [, server, name] = /^([^/]+)\/(.+)$/.exec(text.trim()) ?? [];
  if (!server || !name) throw new FormProblem('Write the tool as SERVER/TOOL, such as billing/create_refund.');
  try {
    return { kind: 'tool', server, name, arguments: given(json) && JSON.parse(json) };
  } catch {
    throw new FormProblem('Write the arguments as JSON, such as {"amount": 250}.');
  }
}

function actionOf({
  kind,
  text,
  shell,
  operation,
  content,
  realPath,
  mode,
  resolved,
  ...form
}: PlaygroundForm): Action {
  const cwd = given(form.cwd);
  if (kind === 'tool') return toolCallOf(text, form.arguments);
  if (kind === 'url') return { kind, url: text.trim(), resolved: resolved.match(/[^\s,]+/g) ?? undefined };
  if (kind === 'file')
    return {
      kind,
      operation: oneOf(operations, operation, 'read'),
      path: text.trim(),
      cwd,
      real_path: given(realPath),
      mode: given(mode),
      content: (operation === 'write' && content) || undefined,
    };
  return { kind: 'command', command: text, shell: oneOf(shells, shell, 'bash'), cwd };
}

export function requestOf(form: PlaygroundForm): EvaluationRequest | FormProblem {
  const { fleet, backend, unattended, unattendedKey, yolo } = form;
  try {
    return {
      action: actionOf(form),
      fleet: fleet || undefined,
      env_type: oneOf(backends, backend, 'local'),
      unattended,
      unattended_key: unattendedKey,
      yolo,
      justification: given(form.justification),
      ...whatIfsOf(form),
    };
  } catch (error) {
    if (error instanceof FormProblem) return error;
    throw error;
  }
}

/** Undefined for a kind of action that the form has no fields for. */
export function formOf(decision: KeptDecision): PlaygroundForm | undefined {
  const { request, fleet, key_name: agent, owner = '', unattended_key: unattendedKey } = decision;
  const { action, env_type: backend = 'local', unattended = false, yolo = false, justification = '' } = request;
  const context = { ...request.context, unsaved: request.context?.unsaved?.join('\n') ?? '' };
  const labels = labelWords(decision.labels).join('\n');
  const form = {
    ...blankForm,
    ...context,
    kind: action.kind,
    fleet,
    agent,
    owner,
    labels,
    justification,
    backend,
    unattended,
    unattendedKey,
    yolo,
  };
  if (action.kind === 'tool')
    return {
      ...form,
      text: `${action.server}/${action.name}`,
      arguments: JSON.stringify(action.arguments, null, 2) ?? '',
    };
  if (action.kind === 'url') return { ...form, text: action.url, resolved: action.resolved?.join(', ') ?? '' };
  if (action.kind === 'file') {
    const { path, operation, cwd = '', real_path: realPath = '', mode = '' } = action;
    const octal = typeof mode === 'number' ? mode.toString(8).padStart(4, '0') : mode;
    return { ...form, text: path, operation, cwd, realPath, mode: octal };
  }
  if (action.kind === 'command')
    return { ...form, text: action.command, shell: action.shell ?? 'bash', cwd: action.cwd ?? '' };
  return undefined;
}
