import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { describe, expect, test } from 'vitest';
import { analyse } from '../analyse.js';

const shown = (command: string, cwd?: string) =>
  analyse({ kind: 'command', command, cwd }).invocations.filter(({ program }) => program === 'show');

const argumentsOf = (command: string) => shown(command).map(({ args }) => args.map(({ text }) => text));

/** Each only assigns and prints, so bash itself can say what is right. `@{` stands for `${`. */
const HARMLESS = String.raw`
show a''b "c d" e\ f $'\x67\150' "\$x\q" ''
show {a,b}{1,2} x{,y} {a,b{c,d}}e {01..03} {c..a} {1..9..4} {a} {} "{a,b}" {a,"b c"} \{a,b}
x='a  b'; show $x "$x" p$x"q" "@{x}y"
x=; show $x "$x" a$x
x=a; x+=b; y=$x$x; show $y
a=(1 '2 3'); a+=(4); a[0]=0; show "@{a[@]}" @{a[@]} "@{a[*]}" $a "@{a[1]}" "@{a[-1]}" "@{a[@]:1:1}"
declare -A m=([k]=v [l]=w); m[n]=z; show "@{m[l]}" "@{m[n]}"
p=/a/b/c.tar.gz; show @{p#*/} @{p##*/} @{p%.*} @{p%%.*} @{p/b/X} @{p//[ab]/X} @{p/#\/a/Y} @{p:3:3} @{p: -2}
w=aBc; show @{w^} @{w^^} @{w,,}
e=; s=v; show @{e:-d} "@{e-d}" @{s:+t} "@{e:+t}" @{e:=n} $e
n=v; v=value; show @{!n}; declare -n r=v; show $r
IFS=,; x=a,b; show $x
show a@{IFS}b
set -- a 'b c' d; show "$@" $# $2; shift; show "$*" "@{@:2}"
f() { local x=in; show "$1" $x; }; x=out; f 'a b'; show $x
x=1; (x=2); x=3 | true; show $x
for i in a 'b c'; do show "$i"; done
show "$(echo a b)" $(printf '%s-%s ' 1 2 3 4) "$(dirname /a/b/)" $(basename /a/b)
read -r a b <<< 'one two three'; show "$a" "$b"
printf -v x '%s/%s' a b; show $x
x=outer; eval 'y=$x'; show $y
x=1; unset x; show "$x"
show $((0-1)) "$(( 2+3*4 ))" a$((-(7/2)))b $((-7%3)) $((8-2-1)) $((999999999999999999*99))
`
  .replaceAll('@{', '${')
  .trim()
  .split('\n');

describe.skipIf(process.platform !== 'linux')('beside bash', () => {
  test.each(HARMLESS)('%s', (command) => {
    const script = `show() { printf '%s\\037' "$@"; echo; }\n${command}`;
    const printed = execFileSync('bash', ['-c', script], { cwd: tmpdir(), encoding: 'utf8' });
    const lines = printed.trimEnd().split('\n');

    expect(argumentsOf(command)).toEqual(lines.map((line) => line.split('\x1f').slice(0, -1)));
  });
});

test.each([
  ['if a; then x=1; else x=2; fi; show $x', ['1', '2']],
  ['x=1; a && x=2; show $x', ['1', '2']],
  ['a || x=2; show $x', ['$x', '2']],
  ['case $1 in a) x=1;; esac; show $x', ['$x', '1']],
  ['x=1; while a; do show $x; x=2; done', ['1', '1', '2']],
  ['show ${x:-fallback}', ['$x', 'fallback']],
  ['a=(p q); show ${a[$i]}', ['p', 'q']],
  ['x=1; read x; show $x', ['$x']],
  ['x=1; ((x++)); show $x', ['$x']],
  ["x=1; sh -c 'show $x'; export x; sh -c 'show $x'", ['$x', '1']],
  ["f() { show $1; }; export -f f; bash -c 'f child'", ['child']],
  ["trap 'show $x' EXIT; x=late", ['$x', 'late']],
])('takes every value that %s may have', (command, values) => {
  expect(argumentsOf(command).flat()).toEqual(values);
});

test('sees each value when there are too many combinations to try', () => {
  const names = 'abcdefghij'.split('');
  const command = `${names.map((name) => `${name}=0; t && ${name}=1`).join('; ')}; show $${names.join(' $')}`;
  const seen = argumentsOf(command);

  expect(seen.length).toBeLessThan(40);
  for (const at of names.keys()) expect(new Set(seen.map((words) => words[at]))).toEqual(new Set(['0', '1']));
});

test.each([
  ['cd a && cd ../b/./c; show', '/work/b/c'],
  ['(cd /tmp); cd /opt | true; show', '/work'],
  ['cd /tmp; cd -; show', '/work'],
  ['pushd /a; pushd /b; popd; show', '/a'],
  ['cd; show', '~'],
  ['cd "$X"/y; show', '$X/y'],
  ['env -C sub show', '/work/sub'],
  ['ssh host show', undefined],
])('follows the directory through %s', (command, cwd) => {
  expect(shown(command, '/work').map((invocation) => invocation.cwd)).toEqual([cwd]);
});

test('numbers lines through heredocs, functions and CRLF', () => {
  const command = ['f() {', '  show', '}', 'bash <<EOF', 'true', 'show', 'EOF', 'f', 'show'].join('\r\n');

  expect(shown(command).map(({ line }) => line)).toEqual([6, 2, 9]);
});
