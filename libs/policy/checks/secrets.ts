/** A policy is stored, shown and exported for ever, so one that holds a secret is refused. */
import { findSecrets, type Secret } from '#engine';
import { readYaml, childPath, type Node } from '../document/yaml.js';
import type { PolicyDocument } from '../files.js';
import { problemAt, wholeDocument, type Problem } from '../problem.js';
import { normaliseText } from '../text.js';

/** `password=*`, `token=acme_[a-z]+` and `token=REDACTED` describe secrets; they are not ones. */
const describesSecrets = /^["']?[\w-]{0,6}([*?[(]|\.[*+]|\\+[sSwWd])|^(<|(redacted|hidden|masked|removed|x+)\W*$)/i;

/** The rest of a host name, to its top-level domain, unless it is a URL's user. */
const restOfHost = /^[\w.-]{0,253}?\.(?:[a-z]{2,18}|xn--[a-z\d-]{2,59})\.?(?![\w.@-]|:[^\s/]*@)/i;
/** The start of a host name, after what may stand before one: not a path, a query or a password. */
const startOfHost = /(?:^|[\s"'[,|#!;*@]|\/\/|\b(?:address|local|server)=(?:\/[\w.-]+)*\/)[\w.-]*$/i;

/** `fw-cdn-0123456789abcdef.example.com` only begins like a provider's key. A real one often mixes letter cases. */
function isInHostName(text: string, { start, end, kind }: Secret): boolean {
  const rest = restOfHost.exec(text.slice(start, start + 512))?.[0];
  if (kind !== 'token' || !rest || start + rest.length < end || /[a-z]\d*[A-Z]/.test(rest)) return false;
  return startOfHost.test(text.slice(Math.max(0, start - 512), start));
}

/** The secrets that keep a text out of a policy. */
export const secretsIn = (text: string): Secret[] =>
  findSecrets(text).filter(
    (secret) => !describesSecrets.test(text.slice(secret.start, secret.end + 1)) && !isInHostName(text, secret),
  );

/** Published lists quote signed URLs, in rules and in comments. Only a rule's host counts, so masking loses nothing. */
export function maskBlocklist(content: string): string {
  let [masked, at] = ['', 0];
  for (const { start, end } of secretsIn(content)) {
    masked += `${content.slice(at, start)}****`;
    at = end;
  }
  return masked + content.slice(at);
}

export function checkSecrets({ source, files = {} }: PolicyDocument): Problem[] {
  const text = normaliseText(source);
  const lines = secretLines(text);
  const paths = new Map(lines.length > 0 ? pathsByLine(readYaml(text).root, '') : []);
  const message = 'this line holds a secret, and a policy is kept for ever; remove it, or match it with a pattern';
  return [
    ...lines.map((line) => problemAt({ path: paths.get(line) ?? '', line }, message)),
    ...Object.keys(files)
      .filter((name) => secretLines(name).length > 0)
      .map(() => problemAt(wholeDocument, "a file's name holds a secret, and a policy is kept for ever; rename it")),
    ...Object.entries(files).flatMap(([file, content]) =>
      secretLines(normaliseText(content)).map((line) => problemAt({ path: '', line, file }, message)),
    ),
  ];
}

function secretLines(text: string): number[] {
  const lines = new Set<number>();
  let line = 1;
  let lineEnd = text.indexOf('\n');
  for (const { start } of secretsIn(text)) {
    for (; lineEnd !== -1 && lineEnd < start; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    lines.add(line);
  }
  return [...lines];
}

function pathsByLine(node: Node, path: string): [line: number, path: string][] {
  if (node.kind === 'list') return node.items.flatMap((item, index) => pathsByLine(item, `${path}[${index}]`));
  if (node.kind === 'mapping')
    return node.entries.flatMap(({ key, value }) => pathsByLine(value, childPath(path, key)));
  return [[node.line, path]];
}
