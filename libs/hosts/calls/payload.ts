/** Reads the loosely typed JSON that hosts send. Unknown fields are ignored; a missing one that matters is an error. */
import { encodingAtStart } from '#files/text';

export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const valueAt = (value: unknown, ...keys: readonly string[]): unknown =>
  keys.reduce((inner, key) => (isFields(inner) ? inner[key] : undefined), value);

/** Every text under any of these names, alone or in a list. */
export const textsAt = (fields: Fields, ...names: string[]): string[] =>
  names.flatMap((name) => fields[name]).flatMap((value) => textOf(value) ?? []);

/** Every target under these names. One that is not text would otherwise go unjudged beside the others. */
export function required(fields: Fields, ...names: [string, ...string[]]): [string, ...string[]] {
  const unreadable = names.find((name) =>
    [fields[name]].flat().some((item) => item != null && typeof item !== 'string'),
  );
  if (unreadable) throw new Error(`The tool call's "${unreadable}" holds something other than text.`);
  const [first, ...others] = textsAt(fields, ...names);
  if (first === undefined) throw new Error(`The tool call has no "${names[0]}".`);
  return [first, ...others];
}

/** A tool's arguments come as an object, as JSON in a string, or (a patch) as bare text, which is kept as `input`. */
export function argumentsOf(value: unknown): Fields {
  if (value == null) return {};
  if (typeof value !== 'string') return isFields(value) ? value : { input: value };
  if (!value.trimStart().startsWith('{')) return { input: value };
  try {
    return argumentsOf(JSON.parse(value));
  } catch {
    throw new Error("The tool's arguments are not valid JSON.");
  }
}

export const cwdOf = (payload: Fields): string => textOf(payload.cwd) ?? process.cwd();

const longestLabel = 256;

export const sessionOf = (payload: Fields): string | undefined =>
  textsAt(payload, 'conversation_id', 'session_id', 'sessionId')[0]?.slice(0, longestLabel);

/** A shell command as most hosts send it. */
export const sampleCallOf =
  (shellTool: string) =>
  (session: string, command: string): Fields => ({
    session_id: session,
    tool_name: shellTool,
    tool_input: { command },
  });

export function parsePayload(bytes: Buffer): Fields {
  // Windows PowerShell pipes text as UTF-16, or with a byte-order mark.
  const text = new TextDecoder(encodingAtStart(bytes)).decode(bytes).trim();
  if (text === '') throw new Error("Standard input was empty; it should hold the host's tool call as JSON.");
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch {
    // The parser's message would quote the call, secrets and all.
    throw new Error('Standard input is not valid JSON.');
  }
  if (!isFields(payload)) throw new Error('Standard input is not a JSON object.');
  return payload;
}
