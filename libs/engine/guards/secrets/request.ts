/** Makes a request fit to be stored and shown. */
import type { Action, DecisionRequest, RequestContext } from '#contract';
import type { Invocation } from '../../command/invocation.js';
import { announcesSecret, maskJson } from './json.js';
import { storable, type Masker } from './masker.js';
import { hidden } from './secret.js';

export interface MaskedRequest {
  readonly request: DecisionRequest;
  /** The action or its context has changed, so judging it again may give another verdict. */
  readonly lossy: boolean;
  /** Masks a text derived from the request, in which a secret may have lost the label that gave it away. */
  readonly mask: (text: string) => string;
}

/** A key pasted without quotes stands where a program would, but no program has such a name. */
const pastedKey = /^(?!\/[a-z]{3,}\/)(?=.*\d)(?=.*[A-Z])[\w+/=-]{12,}$/;
const codeKey = /^(?:(?:shell_?)?commands?|command_?line|cmd|script|code)$/i;
/** Beyond so many, the rest are still masked wherever their form or label shows. */
const maxTracked = 256;

export function maskWith(masker: Masker, raw: DecisionRequest, invocations: readonly Invocation[]): MaskedRequest {
  const programs = new Set(invocations.map(({ name }) => name.text).filter((name) => !pastedKey.test(name)));
  const seen = new Set<string>();
  let changed = false;
  const pass = (request: DecisionRequest, mask: Strings['text']) =>
    mapRequest(request, {
      text(text, isCode) {
        const masked = mask(text, isCode);
        changed ||= masked !== text;
        return masked;
      },
      hides: (value) => void seen.add(value),
    });

  let request = pass(raw, (text, isCode) =>
    storable(masker.mask(text, { programs: isCode ? programs : undefined, seen })),
  );
  let values: string[] = [];
  if (seen.size > 0) {
    const names = [...programs].join('\n');
    values = spellingsOf(seen).filter((value) => !names.includes(value));
    const distinctive = values.filter(isDistinctive);
    request = pass(request, (text) => hideAll(text, distinctive));
    const shown = JSON.stringify(request.action);
    values = values.filter((value) => !shown.includes(value));
  }

  const isAltered = changed || raw.action.kind === 'tool' || raw.action.kind === 'container';
  const lossy =
    (raw.action.kind === 'file' && raw.action.content !== undefined) ||
    (isAltered && !(isSame(raw.action, request.action) && isSame(raw.context, request.context)));
  const options = { programs: raw.action.kind === 'command' || programs.size > 0 ? programs : undefined };
  return { request, lossy, mask: (text) => storable(masker.mask(hideAll(text, values), options)) };
}

/** Hides the secrets that these texts hold, in whatever is derived from them. They are searched only once that is needed. */
export function hidingSecretsOf(masker: Masker, texts: readonly string[]): (derived: string) => string {
  let values: string[] | undefined;
  const search = () => {
    const seen = new Set<string>();
    for (const text of texts) masker.mask(text, { seen });
    return spellingsOf(seen).filter(isDistinctive);
  };
  return (derived) => (texts.length === 0 ? derived : hideAll(derived, (values ??= search())));
}

/** Each secret as written, as a shell passes it on, and in lower case as names and hosts are shown; longest first. */
function spellingsOf(secrets: ReadonlySet<string>): string[] {
  const spellings = [...secrets]
    .flatMap((secret) => (secret.includes('\n') ? secret.split(/\s+/) : secret))
    .slice(0, maxTracked)
    .flatMap((secret) => [secret, secret.replace(/\\(.)|["']/g, '$1'), secret.toLowerCase()]);
  return [...new Set(spellings)].filter((value) => value.length >= 4).sort((a, b) => b.length - a.length);
}

/** A plain word may be a password here and a database there, and a file's name says what is run: both stay in view. */
const isDistinctive = (value: string): boolean =>
  /^(?=.*\d)(?=.*[A-Za-z])[^\s;&|<>()`]{6,}$/.test(value) && !/^[./~]|\.[a-z]{2,4}$/.test(value);

const hideAll = (text: string, values: readonly string[]): string =>
  values.reduce((result, value) => result.replaceAll(value, hidden), text);

/** Goes no deeper than `masked`, which has been cut. */
function isSame(raw: unknown, masked: unknown): boolean {
  if (typeof raw !== 'object' || typeof masked !== 'object' || !raw || !masked) return raw === masked;
  const before = new Map(Object.entries(raw));
  return Object.entries(masked).every(([key, value]) => before.has(key) && isSame(before.get(key), value));
}

interface Strings {
  text(text: string, isCode?: boolean): string;
  hides(value: string): void;
}

/** A copy with the named fields masked, where they are present. */
function mapFields<T extends object>(record: T, names: readonly (keyof T)[], strings: Strings): T {
  const copy = { ...record };
  for (const name of names) {
    const value = record[name];
    if (typeof value === 'string') Reflect.set(copy, name, strings.text(value));
  }
  return copy;
}

function mapRequest(request: DecisionRequest, strings: Strings): DecisionRequest {
  const copy = mapFields(request, ['agent', 'session', 'requested_by', 'call_id', 'justification'], strings);
  if (request.files) delete copy.files;
  copy.action = mapAction(request.action, strings);
  if (request.context) copy.context = mapContext(request.context, strings);
  return copy;
}

const mapContext = (context: RequestContext, strings: Strings): RequestContext => ({
  ...mapFields(context, ['workspace', 'repository', 'branch', 'kube_context', 'cloud_profile'], strings),
  ...(context.unsaved && { unsaved: context.unsaved.map((path) => strings.text(path)) }),
  ...(context.absent && { absent: context.absent.map((path) => strings.text(path)) }),
  ...(context.links && { links: context.links.map((path) => strings.text(path)) }),
});

function mapAction(action: Action, strings: Strings): Action {
  const mapList = (items: readonly string[]) =>
    items.map((item, at) => {
      if (!announcesSecret(items, at)) return strings.text(item);
      strings.hides(item);
      return hidden;
    });

  switch (action.kind) {
    case 'command':
      return Object.assign(mapFields(action, ['cwd'], strings), { command: strings.text(action.command, true) });
    case 'url':
      return { ...mapFields(action, ['url'], strings), ...(action.resolved && { resolved: mapList(action.resolved) }) };
    case 'file': {
      const { content: _content, replaces: _replaced, ...rest } = action;
      return mapFields(rest, ['path', 'cwd', 'real_path'], strings);
    }
    case 'tool': {
      const tool = mapFields(action, ['server', 'name'], strings);
      if (action.arguments === undefined) return tool;
      const text = (value: string, key = '') => strings.text(value, codeKey.test(key));
      return { ...tool, arguments: maskJson(action.arguments, { text, hides: (value) => strings.hides(value) }) };
    }
    case 'container': {
      const mounts = action.mounts?.map((mount) =>
        typeof mount === 'string' ? strings.text(mount) : mapFields(mount, ['source', 'target'], strings),
      );
      const flags = action.flags && mapList(action.flags);
      return { ...mapFields(action, ['image'], strings), ...(mounts && { mounts }), ...(flags && { flags }) };
    }
    case 'message':
      return mapFields(action, ['platform', 'user_id'], strings);
  }
}
