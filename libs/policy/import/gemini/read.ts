/** Reads the `[[rule]]` tables of a Gemini CLI policy file. */
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { wholeDocument, type Place } from '../../problem.js';
import { lineFinder } from '../lines.js';
import { checkCount, InvalidInput } from '../permissions.js';

const word = () => z.string('must be a text').min(1, 'must not be empty');
const words = () =>
  z.preprocess(
    (value) => (typeof value === 'string' ? [value] : value),
    z.array(word(), 'must be a text or a list of texts').min(1, 'must not be empty'),
  );
const flag = () => z.boolean('must be true or false');
const PRIORITY = 'must be a whole number from 0 to 999';

const ruleSchema = () =>
  z.object({
    decision: z.enum(['allow', 'ask_user', 'deny'], 'must be "allow", "deny" or "ask_user"'),
    priority: z.int(PRIORITY).min(0, PRIORITY).max(999, PRIORITY),
    toolName: words().optional(),
    mcpName: word().optional(),
    commandPrefix: words().optional(),
    commandRegex: word().optional(),
    argsPattern: word().optional(),
    modes: z.array(word(), 'must be a list of texts').optional(),
    interactive: flag().optional(),
    subagent: word().optional(),
    toolAnnotations: z.unknown().optional(),
    allowRedirection: flag().optional(),
    denyMessage: z.string('must be a text').optional(),
    deny_message: z.string('must be a text').optional(),
    name: z.unknown().optional(),
    description: z.unknown().optional(),
  });

export type GeminiRule = z.infer<ReturnType<typeof ruleSchema>> & Place & { readonly unknownKeys: readonly string[] };

function parseToml(text: string) {
  try {
    return parse(text, { maxDepth: 32 });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of its message quotes the file, which may hold a secret.
    const [, fault] = /^(?:Invalid TOML document: )?(.*)/.exec(error.message) ?? [];
    throw new InvalidInput({ path: '', line: error.line }, `invalid TOML: ${fault}`);
  }
}

export function readRules(text: string): { rules: GeminiRule[]; otherKeys: Place[] } {
  const { rule: tables, ...others } = parseToml(text);
  if (!Array.isArray(tables)) throw new InvalidInput(wholeDocument, 'there is no [[rule]] table to import');

  // The parser keeps no positions, so a table's line is that of its header.
  const lineAt = lineFinder(text);
  const headers = [...text.matchAll(/^[ \t]*\[\[?[ \t]*["']?([\w-]+)["']?[ \t]*\]/gm)];
  const lines = headers.filter(([, name]) => name === 'rule').map(({ index }) => lineAt(index));
  const firstLines = new Map(headers.toReversed().map(({ 1: name, index }) => [name, lineAt(index)]));
  const placed = tables.map((table, index) => ({ table, path: `rule[${index}]`, line: lines[index] ?? 1 }));
  checkCount(placed);

  const schema = ruleSchema();
  const rules = placed.map(({ table, ...place }) => {
    const { data: rule, error } = schema.safeParse(table);
    const [issue] = error?.issues ?? [];
    if (!rule)
      throw new InvalidInput(place, `${[place.path, issue?.path[0] ?? []].flat().join('.')} ${issue?.message}`);
    if (!rule.toolName && !rule.mcpName) throw new InvalidInput(place, `${place.path} has no toolName; add one`);
    if ([rule.commandPrefix, rule.commandRegex, rule.argsPattern].filter(Boolean).length > 1)
      throw new InvalidInput(place, `${place.path} may have only one of commandPrefix, commandRegex and argsPattern`);
    return { ...rule, ...place, unknownKeys: Object.keys(table).filter((key) => !Object.hasOwn(schema.shape, key)) };
  });
  return { rules, otherKeys: Object.keys(others).map((path) => ({ path, line: firstLines.get(path) ?? 1 })) };
}
