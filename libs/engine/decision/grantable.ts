/** Names exactly what a person approved, so that a grant covers that and nothing else. */
import type { Action, Extent } from '#contract';
import type { Effect } from '../command/effect.js';
import type { Invocation, Word } from '../command/invocation.js';
import { baseName } from '../command/paths.js';
import type { Grantable } from '../outcome.js';
import type { Hit } from '../rule.js';
import { lineage } from './circumstances.js';
import { isTransparent } from './read-only.js';
import { alwaysAsks } from './rules.js';

export const isGrantable = ({ rule }: Hit): boolean => rule.verdict === 'ask' && !alwaysAsks(rule);

export function grantableOf(hit: Hit, action: Action, effects: readonly Effect[]): Grantable {
  const subject = subjectOf(hit, action, effects);
  const bound = hit.context === undefined ? [...subject] : [...subject, hit.context];
  if (hit.scripts) bound.push({ scripts: hit.scripts, in: hit.file && [hit.file, hit.line] });
  if (hit.environment) bound.push(hit.environment);
  // What one person granted must not go on standing once the rule demands two.
  if (hit.rule.approval) bound.push({ approval: hit.rule.approval });
  const { id: rule, definition } = hit.rule;
  return {
    rule,
    subject: JSON.stringify(bound),
    whole: subject[0] !== 'invocation',
    ...(definition && { definition }),
  };
}

/** The parts of a subject that its finding's text does not show, for a person to read. */
export function extentOf(hit: Hit, action: Action, { whole }: Grantable, mask: (text: string) => string): Extent {
  const { invocation, rule, file, environment: { kube_context, cloud_profile } = {} } = hit;
  const bound = {
    script: file && mask(file),
    kube_context: kube_context && mask(kube_context),
    cloud_profile: cloud_profile && mask(cloud_profile),
  };
  if (whole || !invocation) {
    const anyContent = action.kind === 'file' && action.operation === 'write' && rule.category !== 'content';
    return {
      cwd: 'cwd' in action && action.cwd ? mask(action.cwd) : undefined,
      any_content: anyContent || undefined,
      ...bound,
    };
  }
  const outermost = lineage(invocation).findLast((step) => step !== invocation && !isTransparent(step));
  return {
    cwd: invocation.cwd && mask(invocation.cwd),
    within: outermost && mask(outermost.text),
    remote: invocation.remote || undefined,
    ...bound,
  };
}

/** Grants are stored under a hash of this, so a change to its shape silently ends every grant in force. */
function subjectOf({ rule, invocation }: Hit, action: Action, effects: readonly Effect[]): unknown[] {
  switch (action.kind) {
    case 'command': {
      const wholeCommand = ['command', action.shell ?? 'bash', action.cwd, action.command];
      if (!invocation) return wholeCommand;
      const line = lineage(invocation);
      const steps = line.map((step) => describe(step, step === invocation || !isTransparent(step))).filter(Boolean);
      // What an unknown word, a pipe or a file just written holds is decided by the rest of the command.
      const selfContained =
        rule.category !== 'remote-code' &&
        rule.category !== 'opaque' &&
        line.every(isSelfContained) &&
        !usesWrittenFile(line, effects);
      return selfContained ? ['invocation', action.cwd, steps] : [...wholeCommand, steps];
    }
    case 'url':
      return ['url', action.url];
    case 'file': {
      const { operation, path, cwd, real_path, mode, content } = action;
      const aboutContent = rule.category === 'content';
      return ['file', operation, path, cwd, real_path, mode, aboutContent ? content : undefined];
    }
    case 'tool':
      return ['tool', action.server, action.name, action.arguments];
    case 'container':
      return ['container', action.image, action.mounts, action.flags];
    case 'message':
      return ['message', action.platform, action.user_id];
  }
}

const spell = ({ text, glob }: Word): unknown => (glob ? [text] : text);

/** A wrapper that only starts its program, as `timeout` does, counts for no more than its redirects. */
function describe({ shell, name, args, env, redirects, input, cwd }: Invocation, matters: boolean): unknown {
  const files = redirects.map(({ access, append, target }) => [append ? 'append' : access, spell(target)]);
  if (!matters) return files.length > 0 ? files : undefined;
  const variables = [...env].map(([variable, value]) => `${variable}=${value.text}`).sort();
  const fed = input?.kind === 'text' ? ['text', input.text.text] : input?.kind === 'file' && ['file', input.path.text];
  return [shell, cwd, variables, [name, ...args].map(spell), files, fed];
}

function usesWrittenFile(line: readonly Invocation[], effects: readonly Effect[]): boolean {
  const words = new Set(
    line.flatMap(({ name, args }) => [name, ...args].map(({ text }) => baseName(text.replace(/^-[^=]*=/, '')))),
  );
  return effects.some(
    (effect) => effect.kind === 'write' && !line.includes(effect.invocation) && words.has(baseName(effect.path)),
  );
}

function isSelfContained({ program, name, args, env, redirects, input, cwd }: Invocation): boolean {
  // `exec > file` and a redirect of a whole block take the output of other invocations.
  if (redirects.length > 0 && (program === '' || program === 'exec')) return false;
  if (input && !(input.kind === 'text' && input.text.known)) return false;
  const words = [name, ...args, ...env.values(), ...redirects.map(({ target }) => target)];
  return words.every(({ known }) => known) && !/[$`]/.test(cwd ?? '');
}
