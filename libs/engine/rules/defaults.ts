/** The findings of a policy's `defaults`: one for each thing of that kind, for an allow rule to clear. */
import type { Invocation } from '../command/invocation.js';
import { isNowhere, isPlain } from '../decision/circumstances.js';
import type { ReadCommand } from '../decision/read-command.js';
import { unvouched } from '../decision/read-only.js';
import { defaultRules, denying } from '../decision/rules.js';
import { accessVerbs } from '../guards/paths/path-guard.js';
import { placeOf, type FileResource, type UrlResource } from '../guards/resources.js';
import type { DefaultSpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';
import { hostsOf } from './hosts.js';
import { operationOf } from './match.js';
import type { Subjects } from './subjects.js';

type Found = Omit<Hit, 'rule' | 'reason'> & { readonly what: string };

const rest = {
  command: 'every command that it does not know to be harmless',
  file_read: 'reading any file that no rule allows',
  file_write: 'changing any file that no rule allows',
  url: 'every host that no rule allows',
  tool: 'every tool that no rule allows',
} as const;

function ofInvocation(invocation: Invocation): Found {
  const { name, text, line } = invocation;
  const what = name.text === '' ? 'Writes a file' : `Runs ${name.text}, which could change something here`;
  return { what, text, line, invocation, pattern: name.text };
}

const ofFile = (file: FileResource): Found => ({
  what: `${accessVerbs[file.access]} ${file.path}`,
  text: file.path,
  resource: file,
  ...placeOf(file),
});

function ofUrl(url: UrlResource): Found {
  const { hosts, isCertain } = hostsOf(url);
  const pattern = isCertain ? [...new Set(hosts.map(({ name }) => name))].join(' or ') : undefined;
  const what = `Reaches ${pattern ?? 'a host that cannot be known'}`;
  return { what, text: url.url, pattern, resource: url, ...placeOf(url) };
}

/** `askedAbout` gives the invocations that another finding already asks about. */
export function defaultHits(
  { kind, verdict, source, delegated }: DefaultSpec,
  subjects: Subjects,
  commands: readonly ReadCommand[],
  askedAbout: () => ReadonlySet<Invocation | undefined>,
): Hit[] {
  const files = (reads: boolean) =>
    subjects.all
      .flatMap((subject) => subject.files)
      .filter((file) => (operationOf(file) === 'read') === reads && !(reads && file.named) && !isNowhere(file.path));
  const find = {
    command: () => {
      const asked = verdict === 'ask' ? askedAbout() : undefined;
      return commands
        .flatMap(({ analysis }) => unvouched(analysis))
        .filter((invocation) => subjects.of({ invocation }) && !(asked?.has(invocation) && isPlain(invocation)))
        .map(ofInvocation);
    },
    file_read: () => files(true).map(ofFile),
    file_write: () => files(false).map(ofFile),
    url: () => subjects.all.flatMap(({ urls }) => urls.filter(({ named }) => !named)).map(ofUrl),
    tool: (): Found[] => {
      const { text, situation } = subjects.action;
      return situation.tool ? [{ what: `Calls ${text}`, text, pattern: text }] : [];
    },
  };
  const rule = verdict === 'deny' ? denying(defaultRules[kind]) : defaultRules[kind];
  const said = `the policy ${verdict === 'deny' ? 'denies' : 'asks about'} ${rest[kind]}`;
  return find[kind]().map(({ what, ...hit }) => ({ ...hit, rule, source, delegated, reason: `${what}; ${said}.` }));
}
