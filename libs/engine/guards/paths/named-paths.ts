/** Finds the paths that a program names without reading or writing what is in them, as `ls` and `chmod` do. */
import type { Effect } from '../../command/effect.js';
import type { Invocation, Word } from '../../command/invocation.js';
import { pathOf } from '../../command/paths.js';
import type { FileResource } from '../resources.js';

/** Their arguments are text or patterns, and their own rules report whichever is a file. */
const takesText = /^(?:echo|printf|write-\w+|\w*grep|rg|ag|ack|g?sed|[gmn]?awk|tr|jq|yq|findstr|select-string|rem)$/;
const takesPaths = /^(?:ls|dir|tree|du|stat|file|find|cd|pushd|mkdir|chmod|chown|chgrp|get-childitem|set-location)$/;
const namesPattern = /^-(?:m|i?name|i?path|-(?:message|grep|exclude|ignore))$/;
const pathShape = /^[^\s-]\S*$/;

/** The first operand of these is a mode or an owner. */
const changesAttributes = /^ch(?:mod|own|grp)$/;

function changes({ program, args }: Invocation, word: Word): boolean {
  if (!changesAttributes.test(program)) return program === 'mkdir';
  return word !== args.find(({ text }) => !text.startsWith('-')) || word === args.at(-1);
}

export function namedPaths(invocations: readonly Invocation[], effects: readonly Effect[]): FileResource[] {
  const redirected = new Set(invocations.flatMap(({ redirects }) => redirects.map(({ target }) => target)));
  const judged = new Set(effects.filter(({ word }) => !redirected.has(word)).map(({ invocation }) => invocation));
  // What a wrapper is given is judged as the program that it starts.
  const wrappers = new Set(invocations.map(({ parent }) => parent));
  return invocations.flatMap((invocation) => {
    if (judged.has(invocation) || wrappers.has(invocation) || takesText.test(invocation.program)) return [];
    const { args } = invocation;
    return args.flatMap((word, at): FileResource | [] => {
      const [, option = args[at - 1]?.text ?? '', value = word.text] = /^(--[\w-]+)=(.*)$/s.exec(word.text) ?? [];
      if (!pathShape.test(value) || namesPattern.test(option)) return [];
      // A plain word is more often a subcommand than a file.
      if (!/[./\\]/.test(value) && !takesPaths.test(invocation.program) && option !== '-C') return [];
      const path = pathOf({ ...word, text: value }, invocation);
      const access = changes(invocation, word) ? 'write' : 'read';
      const known = word.known && !/[$`]/.test(path);
      return { kind: 'file', access, path, glob: word.glob, known, named: true, invocation, word };
    });
  });
}
