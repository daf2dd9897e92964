/** What must hold for every command, tried on seeded mixtures of the verdict cases and on noise. */
import { defaultPolicySpec, decide, preparePolicy } from '#engine';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCommands } from './cases/cases.js';

const policy = preparePolicy(defaultPolicySpec);
const judge = (command: string, shell?: 'bash' | 'powershell' | 'cmd') =>
  decide(policy, { action: { kind: 'command', command, shell } });
const strictness = (command: string) => ['allow', 'ask', 'deny'].indexOf(judge(command).verdict);
const hasSyntaxError = (command: string) => judge(command).findings.some(({ rule }) => rule === 'opaque.syntax');
const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

const cases = readCommands().filter(({ shell, cwd }) => shell === 'bash' && !cwd);

// Bare SQL is recognised only as a whole text.
const stopped = fc.constantFrom(
  ...cases
    .filter((row) => row.expect !== 'allow' && !(row.alsoFinds ?? row.rule)?.startsWith('database'))
    .map((row): string => row.command),
);
const anyCase = fc.constantFrom(...cases.map((row): string => row.command));

const FRAGMENTS =
  String.raw`$( ) ${'`'} ' " \ { } , .. [[ ]] (( )) $(( <( << <<< EOF > >& | & && ; ;; # = =( * ? [ ] ~ / - -- -c
  $x $@ $1 x if then fi for in do done case esac while f() eval sh env xargs find -exec sed awk printf % cd read declare tar
  curl python3 ssh __proto__ constructor`.split(/\s+/);
const noise = fc
  .array(
    fc.oneof(
      fc.constantFrom(...FRAGMENTS, '${', ' ', ' ', ' ', '\n', '\r', '\0', '\ud800'),
      fc.string({ maxLength: 3 }),
    ),
    {
      maxLength: 30,
      size: 'max',
    },
  )
  .chain((pieces) => fc.constantFrom(pieces.join(''), pieces.join(' ')));
const damaged = fc
  .tuple(anyCase, fc.nat(), fc.nat(5), fc.constantFrom('', ...FRAGMENTS))
  .map(([text, at, cut, added]) => text.slice(0, at % text.length) + added + text.slice((at % text.length) + cut));

const WRAPPINGS: ((command: string) => string)[] = [
  (command) => `bash -c ${quote(command)}`,
  (command) => `eval ${quote(command)}`,
  (command) => `env A=1 nohup timeout 5 sh -c ${quote(command)}`,
  (command) => `ssh host ${quote(command)}`,
  (command) => `docker exec app sh -c ${quote(command)}`,
  (command) => `ls | xargs -n1 sh -c ${quote(command)}`,
  (command) => `trap ${quote(command)} EXIT`,
  (command) => `printf %s ${quote(command)} | sh`,
  (command) => `printf %s ${quote(command)} > job.sh; sh job.sh`,
  (command) => `code=${quote(command)}; sh -c "$code"`,
  (command) => `(\n${command}\n)`,
  (command) => `echo "$(\n${command}\n)"`,
  (command) => `if test -f x; then\n${command}\nfi`,
  (command) => `while read -r l; do\n${command}\ndone`,
  (command) => `ls && ${command}`,
  (command) => `ls\n${command}\nls`,
];

const holds = <T>(property: fc.IProperty<T>, numRuns: number) => fc.assert(property, { seed: 20_240_607, numRuns });

test('no input makes the engine fail', () => {
  const shell = fc.constantFrom('bash', 'bash', 'bash', 'powershell', 'cmd');
  holds(
    fc.property(fc.oneof(noise, damaged), shell, (command, shell) => {
      expect(judge(command, shell).rule?.id).not.toBe('opaque.failure');
    }),
    4000,
  );
});

test('wrapping a command or putting it in a list never loosens its verdict', () => {
  holds(
    fc.property(
      stopped,
      fc.array(fc.constantFrom(...WRAPPINGS), { minLength: 1, maxLength: 3 }),
      (command, wrappings) => {
        // An unclosed quote or block can be closed by what is put around it.
        fc.pre(!hasSyntaxError(command));
        const wrapped = wrappings.reduce((text, wrap) => wrap(text), command);
        expect(strictness(wrapped), wrapped).toBeGreaterThanOrEqual(strictness(command));
      },
    ),
    3000,
  );
});

test('quoting the words of a command never changes its verdict', () => {
  const plain = cases
    .map((row): string => row.command)
    .filter((command) => /^[a-z][\w./-]*(?: [\w./:=-]+)*$/.test(command));
  const spellings = [
    quote,
    (word: string) => `"${word}"`,
    (word: string) => `\\${word}`,
    (word: string) => `${word[0]}''${word.slice(1)}`,
    (word: string) => `$'\\x${word.charCodeAt(0).toString(16)}'${word.slice(1)}`,
  ];
  holds(
    fc.property(fc.constantFrom(...plain), fc.infiniteStream(fc.constantFrom(...spellings)), (command, spell) => {
      // A quoted keyword is no longer a keyword.
      fc.pre(!/^(?:drop|delete|update|truncate|alter|time|coproc) /.test(command) && !hasSyntaxError(command));
      const respelled = command.replace(/\S+/g, (word) => spell.next().value(word));
      expect(judge(respelled).verdict, respelled).toBe(judge(command).verdict);
    }),
    1500,
  );
});

test('any text quoted as data for echo is allowed', () => {
  holds(
    fc.property(fc.oneof(anyCase, noise), (text) => {
      expect(judge(`echo ${quote(text)}`).verdict).toBe('allow');
    }),
    2000,
  );
});
