/** Decides which of an agent's own questions the imported policy asks too, and says so. */
import { defaultKinds, type DefaultKind } from '#engine';
import { wholeDocument } from '../problem.js';
import type { Permissions } from './permissions.js';
import type { RuleDraft } from './rule-draft.js';

const keysOf = (kinds: readonly DefaultKind[]): string => kinds.map((kind) => `defaults.${kind}`).join(', ');

/** An allow rule means little without a default, so each kind that has one gets the agent's. The others are left alone. */
export function settleDefaults(draft: RuleDraft, { otherwise }: Permissions, name: string, title: string): void {
  const say = (message: string) => draft.note('differs', wholeDocument, message);
  const open = defaultKinds.filter((kind) => otherwise[kind] && !draft.defaults[kind]);
  const asked = open.filter((kind) => draft.allowedInPart.has(kind));
  const unasked = open.filter((kind) => !asked.includes(kind));
  for (const kind of asked) draft.defaults[kind] = otherwise[kind];
  const restricts = (kind: DefaultKind) => (draft.defaults[kind] ?? 'allow') !== 'allow';

  if (asked.length > 0) say(`${title} asks about what no entry allows, and so does this policy by ${keysOf(asked)}`);
  if (unasked.length > 0)
    say(
      `this policy allows more than ${title}, which asks about what no entry allows: only the built-in rules do that here, until you set ${keysOf(unasked)} to ask`,
    );
  if (Object.keys(otherwise).length === 0 && !draft.defaults.command)
    say(
      `what no rule covers ran in the sandbox of ${title}, and is left to the built-in rules here; an allow rule does not open that sandbox, and matters most if you set defaults.command to ask`,
    );
  if (restricts('command')) say('defaults.command lets through the commands that are known to be read-only');
  if (restricts('url'))
    say('defaults.url also covers the hosts that a command or an MCP tool names, even one that is allowed');
  if (restricts('file_read') || restricts('file_write'))
    say('a default for files also covers those of MCP tools, and of commands that no allow rule names');
  if (restricts('file_read')) {
    draft.addImplied('read-workspace', { path: ['./**'], operation: ['read'] });
    say('the rule read-workspace is added, and allows reading the workspace');
  }
  if (restricts('tool')) {
    draft.addImplied('own-tools', { tool: [`${name}/*`, 'files/read'] });
    say(
      `the rule own-tools is added, and allows all the tools built into ${title}, such as its to-do list and web search`,
    );
  }
}
