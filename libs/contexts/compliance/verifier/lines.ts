/** Reads one line of an export so strictly that nothing can ride along which no hash covers. */
import { z } from 'zod';
import { LogEvent } from '#contract';

const EventLine = z.strictObject(LogEvent.shape);

/** In JSON a colon outside a string follows a member's name. */
function countMembers(json: string): number {
  let members = 0;
  let quoted = false;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (character === ':' && !quoted) members++;
  }
  return members;
}

/** Undefined if it is not JSON, or names a member twice: parsers differ on which of the two they show. */
export function parseLine(line: string): unknown {
  try {
    const value: unknown = JSON.parse(line);
    const again = JSON.stringify(value);
    return again === line || countMembers(again) === countMembers(line) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A guard rather than a parse, so that what is hashed is the value as it was read. */
export const matches = <T>(schema: z.ZodType<T>, value: unknown): value is T => schema.safeParse(value).success;

export function parseEvent(line: string): LogEvent | undefined {
  const value = parseLine(line);
  return matches(EventLine, value) ? value : undefined;
}
