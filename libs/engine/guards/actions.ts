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
import type { Guards, JudgeResource } from './guards.js';
import { judgeDestruction } from './paths/destruction.js';
import { normalisePath, pathInFileUrl, readingsOf } from './paths/path.js';
import { judgePath } from './paths/path-guard.js';
import { expandBraces } from './paths/name-glob.js';
import { placeOf, type Resource } from './resources.js';
import { rules } from './rules.js';
import { maskJson } from './secrets/json.js';
import { Masker } from './secrets/masker.js';
import { maskWith, type MaskedRequest } from './secrets/request.js';
import { judgeToolCall } from './tool-calls.js';
import { UrlGuard } from './urls/url-guard.js';

export const prepareGuards = (spec: GuardsSpec): Guards => ({
  spec,
  urls: new UrlGuard(spec),
  scanner: new Scanner(spec.scanning),
  masker: new Masker(spec.redaction.patterns),
});

export interface Guarded {
  readonly hits: Hit[];
  readonly resources: Resource[];
}

function guarded(guards: Guards, walk: (judge: JudgeResource) => Hit[]): Guarded {
  const resources: Resource[] = [];
  const hits = walk((resource) => {
    resources.push(resource);
    return judgeResource(guards, resource).map((hit) => ({ ...hit, ...placeOf(resource), resource }));
  });
  return { hits, resources };
}

function judgeResource({ urls }: Guards, resource: Resource): Hit[] {
  if (resource.kind === 'file') return judgePath(resource);
  return resource.whole ? urls.judge(resource.url, resource.resolved) : urls.judgeLoosely(resource.url);
}

/** A command is judged by its effects, so it has no hits here. */
export const guardAction = (guards: Guards, action: Action, facts: Facts = {}): Guarded =>
  guarded(guards, (judge) => {
    switch (action.kind) {
      case 'command':
        return [];
      case 'url':
        return judge({ kind: 'url', url: action.url, whole: true, resolved: action.resolved });
      case 'file':
        return judgeFile(guards, judge, action, facts);
      case 'tool':
        return judgeToolCall(guards, judge, action);
      case 'container':
        return judgeContainer(guards, judge, action);
      case 'message':
        return facts.paired ? [] : judgeSender(guards.spec, action);
    }
  });

export const guardEffects = (guards: Guards, effects: readonly Effect[]): Guarded =>
  guarded(guards, (judge) => effects.flatMap((effect) => judgeEffect(guards, judge, effect)));

function judgeEffect({ spec }: Guards, judge: JudgeResource, effect: Effect): Hit[] {
  const { known, invocation, word } = effect;
  if (effect.kind === 'fetch') {
    const path = pathInFileUrl(effect.url);
    if (path) return judge({ kind: 'file', access: 'read', path: normalisePath(path), known, invocation, word });
    // curl expands `{a,b}` by itself, also inside quotes.
    const spellings = /^[^/]*(?:\/\/[^/]*)?\{/.test(effect.url) ? expandBraces(effect.url.slice(0, 2048)) : [];
    const found = [effect.url, ...spellings].map((url) => judge({ kind: 'url', url, known, invocation, word }));
    return found.find((hits) => hits.length > 0) ?? [];
  }
  if (effect.kind !== 'mount') {
    const { kind: access, glob, recursive } = effect;
    return readingsOf(effect.path).flatMap((path) =>
      judge({ kind: 'file', access, path, glob, recursive, known, invocation, word }),
    );
  }
  const refused = spec.allowedMounts ? judgeMount(effect.path, known, spec.allowedMounts) : [];
  return [
    ...refused.map((hit) => ({ ...hit, ...placeOf(effect) })),
    ...judge({ kind: 'file', access: 'read', path: effect.path, recursive: true, known, invocation, word }),
  ];
}

function judgeFile({ scanner }: Guards, judge: JudgeResource, action: FileAction, { contentHits }: Facts): Hit[] {
  const { operation: access, path, real_path = path, cwd } = action;
  const places = [...new Set([path, real_path].flatMap((spelling) => readingsOf(spelling, cwd)))];
  const hits = places.flatMap((place) => judge({ kind: 'file', access, path: place, recursive: access === 'delete' }));
  for (const place of places) hits.push(...judgeDestruction(access, place, /[/\\]$/.test(path)));
  return access === 'delete' ? hits : [...hits, ...scanner.scan(places, action, contentHits)];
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
