/** Hands each action, and each effect of a command, to its guard. */
import type { Action, DecisionRequest, FileAction, MessageAction, Redaction } from '#contract';
import type { Effect } from '../command/effect.js';
import type { Invocation } from '../command/invocation.js';
import type { Facts } from '../facts.js';
import type { GuardsSpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';
import { judgeContainer } from './containers/container-guard.js';
import { judgeMount } from './containers/mounts.js';
import { Scanner } from './content/scanner.js';
import type { Guards } from './guards.js';
import { judgeDestruction } from './paths/destruction.js';
import { normalisePath, pathInFileUrl, readingsOf } from './paths/path.js';
import { PathGuard } from './paths/path-guard.js';
import { expandBraces } from './paths/name-glob.js';
import { rules } from './rules.js';
import { maskJson } from './secrets/json.js';
import { Masker } from './secrets/masker.js';
import { maskWith, type MaskedRequest } from './secrets/request.js';
import { judgeToolCall, toolNameGuard } from './tool-calls.js';
import { UrlGuard } from './urls/url-guard.js';

export const prepareGuards = (spec: GuardsSpec): Guards => ({
  spec,
  urls: new UrlGuard(spec),
  paths: new PathGuard(spec.paths),
  scanner: new Scanner(spec.scanning),
  masker: new Masker(spec.redaction.patterns),
  toolNames: toolNameGuard(spec.tools),
});

/** A command is judged by its effects, so it has no hits here. */
export function guardAction(guards: Guards, action: Action, facts: Facts = {}): Hit[] {
  switch (action.kind) {
    case 'command':
      return [];
    case 'url':
      return guards.urls.judge(action.url, action.resolved);
    case 'file':
      return judgeFile(guards, action, facts);
    case 'tool':
      return judgeToolCall(guards, action);
    case 'container':
      return judgeContainer(guards, action);
    case 'message':
      return facts.paired ? [] : judgeSender(guards.spec, action);
  }
}

export const guardEffects = (guards: Guards, effects: readonly Effect[]): Hit[] =>
  effects.flatMap((effect) => {
    const { invocation, word } = effect;
    const place = { invocation, cause: [word], text: invocation.text, line: invocation.line };
    return judgeEffect(guards, effect).map((hit) => ({ ...hit, ...place }));
  });

function judgeEffect({ spec, urls, paths }: Guards, effect: Effect): Hit[] {
  if (effect.kind === 'fetch') {
    const path = pathInFileUrl(effect.url);
    if (path) return paths.judge('read', normalisePath(path));
    // curl expands `{a,b}` by itself, also inside quotes.
    const spellings = /^[^/]*(?:\/\/[^/]*)?\{/.test(effect.url) ? expandBraces(effect.url.slice(0, 2048)) : [];
    return [effect.url, ...spellings].map((url) => urls.judgeLoosely(url)).find((hits) => hits.length > 0) ?? [];
  }
  const { kind, path } = effect;
  if (kind !== 'mount') return readingsOf(path).flatMap((reading) => paths.judge(kind, reading, effect));
  return [
    ...(spec.allowedMounts ? judgeMount(path, effect.known, spec.allowedMounts) : []),
    ...paths.judge('read', path, { recursive: true }),
  ];
}

function judgeFile({ paths, scanner }: Guards, action: FileAction, { contentHits }: Facts): Hit[] {
  const { operation, path, real_path = path, cwd } = action;
  const places = [...new Set([path, real_path].flatMap((spelling) => readingsOf(spelling, cwd)))];
  const hits = places.flatMap((place) => paths.judge(operation, place, { recursive: operation === 'delete' }));
  for (const place of places) hits.push(...judgeDestruction(operation, place, /[/\\]$/.test(path)));
  return operation === 'delete' ? hits : [...hits, ...scanner.scan(places, action, contentHits)];
}

function judgeSender({ allowedUsers }: GuardsSpec, action: MessageAction): Hit[] {
  const [platform, id] = [action.platform.toLowerCase(), String(action.user_id)];
  if (Object.hasOwn(allowedUsers, platform) && allowedUsers[platform]?.some(({ value }) => value === id)) return [];
  return [
    { rule: rules.unknownSender, reason: 'This sender is neither listed nor paired.', text: `${platform}:${id}` },
  ];
}

/** Stored text is always masked. The command's `invocations` keep in view a "secret" that is really run. */
export const maskRequest = (
  guards: Guards,
  request: DecisionRequest,
  invocations: readonly Invocation[] = [],
): MaskedRequest => maskWith(guards.masker, request, invocations);

/** A JSON value as it may pass to or from a tool; unchanged if the policy turns `credential_redaction` off. */
export const redact = ({ spec, masker }: Guards, value: unknown): unknown =>
  spec.redaction.enabled ? maskJson(value, { text: (text) => masker.mask(text) }) : value;

/** The answer to a request for redaction, which says so when nothing could be masked. */
export const redaction = (guards: Guards, value: unknown): Redaction =>
  guards.spec.redaction.enabled ? { value: redact(guards, value) } : { value, enabled: false };
