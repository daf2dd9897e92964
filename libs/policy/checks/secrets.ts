/** A policy is stored, shown and exported for ever, so one that holds a secret is refused. */
import { findSecrets } from '#engine';
import { readYaml, childPath, type Node } from '../document/yaml.js';
import type { PolicyDocument } from '../files.js';
import { problemAt, wholeDocument, type Problem } from '../problem.js';
import { normaliseText } from '../text.js';

/** `password=*`, `token=acme_[a-z]+` and `token=REDACTED` describe secrets; they are not ones. */
const describesSecrets = /^["']?[\w-]{0,6}([*?[(]|\.[*+]|\\+[sSwWd])|^(<|(redacted|hidden|masked|removed|x+)\W*$)/i;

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
  for (const { start, end } of findSecrets(text)) {
    if (describesSecrets.test(text.slice(start, end + 1))) continue;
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
