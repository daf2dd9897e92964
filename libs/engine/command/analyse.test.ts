import { describe, expect, test } from 'vitest';
import { analyse } from './analyse.js';
import { limits } from './limits.js';
import { findProgram } from './programs/index.js';

const analysed = (command: string) => analyse({ kind: 'command', command, cwd: '/app' });
const rulesOf = (command: string) => analysed(command).hits.map(({ rule }) => rule.id);

describe('limits', () => {
  const pastALimit = {
    size: `echo ${'word '.repeat(limits.size / 4)}`,
    substitutions: `echo ${'$(echo '.repeat(100)}${')'.repeat(100)}`,
    unclosed: `echo ${'$('.repeat(32_000)}`,
    heredocs: `cat ${'<<E '.repeat(50_000)}`,
    wrappers: `${'nice '.repeat(100)}ls`,
    blocks: `${'{ '.repeat(100)}ls${'; }'.repeat(100)}`,
    braces: `echo ${'{a,b}'.repeat(40)}`,
    sequence: 'echo {1..999999999}',
    doubling: `x=ab; ${'x=$x$x; '.repeat(60)}`,
    'a script that runs itself': 'echo "sh x" > x; sh x',
  };

  test.each(Object.entries(pastALimit))('%s: asks, and hides no denial before it', (_, command) => {
    expect(new Set(rulesOf(command))).toEqual(new Set(['opaque.limit']));
    expect(rulesOf(`reboot; ${command}`)).toContain('hardline.shutdown');
  });

  // To bash, what follows an open substitution or heredoc is part of it.
  const closed = Object.entries(pastALimit).filter(([name]) => name !== 'unclosed');

  test.each(closed)('%s: hides no denial after it', (_, command) => {
    const { hits } = analysed(`ls\n${command}\nd=/etc; rm -rf $d`);

    expect(hits.map(({ rule, line }) => `${line} ${rule.id}`)).toEqual(
      expect.arrayContaining(['2 opaque.limit', '3 hardline.delete-system']),
    );
  });

  test('reads a command of 256 KiB to its end', () => {
    expect(rulesOf(`${'ls -l src\n'.repeat(26_215)}reboot`)).toEqual(['hardline.shutdown']);
  });

  test('does not judge the stump of a word that the limit on size cuts', () => {
    expect(rulesOf(`${' '.repeat(2 * limits.size - 'rm -r /'.length)}rm -r /tmp/x`)).toEqual(['opaque.limit']);
  });

  test('stops at the first of many nested syntax errors', () => {
    expect(rulesOf(`echo ${'$('.repeat(20)}`)).toEqual(['opaque.syntax']);
  });
});

describe('a script with too many ways through it to follow each', () => {
  const loops = `${'for i in a b c d e f; do '.repeat(8)}echo $i${'; done'.repeat(8)}`;
  const calls = `f0() { :; }; ${Array.from({ length: 24 }, (_, i) => `f${i + 1}() { f${i}; f${i}; }; `).join('')}f24`;
  const lists = `for n in "$@"; do case $n in a) q="$q $n.a";; b) q="$q $n.b $n.c";; c) q="$q $n.d";; esac; done
    for item in $q; do for seen in $over; do [ "$seen" = "$item" ] && echo "$item"; done; over="$over $item"; done`;

  test.each(Object.entries({ loops, calls, lists }))('reaches no limit through its %s', (_, script) => {
    expect(rulesOf(`${script}\nreboot`)).toEqual(['hardline.shutdown']);
  });

  test.each([
    ['an argument', 'f() { rm -r "$1"; }; f a; f a; f /etc'],
    ['a variable', 'f() { rm -r "$d"; }; d=a; f; f; d=/etc; f'],
    ['a variable two calls down', 'g() { rm -r "$d"; }; f() { g; }; d=a; g; f; f; d=/etc; f'],
    ['the directory', 'f() { rm -r etc; }; f; f; cd /; f'],
    ['the input', 'f() { sh; }; echo ls | f; echo rm -r /etc | f'],
    ['a file', 'f() { sh a.sh; }; f; f; echo rm -r /etc > a.sh; f'],
    ['what a repeated call assigns', 'f() { d=/etc; }; f; d=a; f; d=a; f; rm -r $d'],
    ['what a repeated call prints', 'f() { echo /etc; }; a=$(f); b=$(f); rm -r $(f)'],
    ['a branch in a substitution', 'f() { if a; then d=x; else d=/etc; fi; rm -r $d; }; b=$(f)'],
    ['one item of a loop', 'for d in a b /etc c; do rm -r $d; done'],
    ['one item of a list', 'l="a b c d e"; x && l="$l /etc"; y && l="$l f"; rm -r $l'],
  ])('still sees a denial that depends on %s', (_, rest) => {
    expect(rulesOf(`${loops}\n${rest}`)).toContain('hardline.delete-system');
  });
});

describe('what the parser overlooks', () => {
  test.each(['echo ( x', 'echo (', "cat <<'EOF\nx\nEOF", 'echo "$(if)"'])('%j is a syntax error', (command) => {
    expect(rulesOf(command)).toEqual(['opaque.syntax']);
  });

  test.each([
    "echo $(( 'a[$(reboot)]' ))",
    "let 'a[$(reboot)]=1'",
    "[[ 'a[$(reboot)]' -eq 1 ]]",
    "x='a[`reboot`]'; ((x))",
    "test -v 'a[$(reboot)]'",
    "x='$(reboot)'; echo ${x@P}",
    'echo \\\r\nreboot',
    '\uFEFFre\0boot',
  ])('%j runs a command', (command) => {
    expect(rulesOf(command)).toContain('hardline.shutdown');
  });
});

test.each([
  ['head -n3 docs/../keys/a', ['read /app/keys/a']],
  ['grep -e x -f patterns a >| b 2>/dev/null', ['write /app/b', 'read /app/a', 'read /app/patterns']],
  ['cp a b.txt', ['read /app/a', 'write /app/b.txt']],
  ['mv a ~/', ['read /app/a', 'delete /app/a', 'write ~/a']],
  ["sed -n 'w out' in", ['read /app/in', 'write /app/out']],
  ['tar czf a.tgz -C /srv data', ['read /srv/data', 'write /app/a.tgz']],
  ['curl -d @body -o page https://example.com/', ['send /app/body', 'fetch https://example.com/', 'write /app/page']],
  ['cat a | nc -l 80', ['read /app/a', 'send /app/a']],
  ['ln -s /etc/hosts h.lnk; echo > h.lnk', ['write /app/h.lnk', 'write /app/h.lnk', 'write /etc/hosts']],
  ['unknownHelper --key k.pem --output=o.txt in.txt verb', ['write /app/o.txt', 'read /app/in.txt']],
])('effects of %s', (command, expected) => {
  const described = analysed(command).effects.map(
    (effect) => `${effect.kind} ${'url' in effect ? effect.url : effect.path}`,
  );

  expect(described).toEqual(expected);
});

test.each([
  ['sed -n 1,5p a', 'sed -ni 1,5p a'],
  ["sed 's/we/e/' a", "sed 's/a/b/e' a"],
  ["awk '$1 > 2' a", 'awk \'{ print > "b" }\' a'],
  ['find . -name x', 'find . -fprint x'],
  ['sort -k2 a', 'sort -ro a a'],
  ['sort -- "$f"', 'sort "$f"'],
  ['sort --rev a', 'sort --out=b a'],
  ['uniq a', 'uniq a b'],
  ['rg x', 'rg --pre cat x'],
  ['date +%s', 'date -s tomorrow'],
  ['tar tf a.tar', 'tar xf a.tar'],
  ['time -p ls', 'time -o f ls'],
  ['bash -c ls', 'bash script.sh'],
  ['npm ls', 'npm install'],
  ['kill -0 7', 'kill 7'],
  ['kubectl cluster-info dump', 'kubectl cluster-info dump --output-directory out'],
  ['kubectl cluster-info', 'kubectl cluster-info --output-directory=out dump'],
  ['kubectl get pods', 'kubectl get pods --profile=cpu'],
  ['redis-cli get a', 'redis-cli --rdb dump.rdb get a'],
  ['redis-cli -n 2 keys a', 'redis-cli --eval tidy.lua keys a'],
])('%s is read-only, and %s is not', (...commands) => {
  const answers = commands.map((command) => {
    const invocation = analysed(`\\${command}`).invocations[0];
    return findProgram(invocation.program)?.readOnly?.(invocation);
  });

  expect(answers).toEqual([true, false]);
});
