/** Parses a request's JSON, within limits of depth and size, and without rounding a long user id. */
import { Refusal } from './refusal.js';

export const maxJsonDepth = 64;

/**
 * How many values a body may hold. A quarter of them may be objects and arrays, since `{}` is two bytes of a request and
 * some sixty of memory.
 */
export const maxJsonValues = { usual: 20_000, action: 500_000, redaction: 2_000_000 } as const;

export const maxBodyBytes = { action: 2 << 20, redaction: 8 << 20 } as const;

const longUserId = /("user_id"\s*:\s*)(-?\d{16,})(?=\s*[,}])/g;

export function parseRequestJson(text: string, maxValues = Infinity): unknown {
  checkStructure(text, maxValues);
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid', `This is not valid JSON: ${(error as Error).message}.`);
  }
  const userId: unknown = value?.action?.user_id ?? value?.user_id;
  return typeof userId === 'number' && !Number.isSafeInteger(userId)
    ? JSON.parse(text.replace(longUserId, '$1"$2"'))
    : value;
}

const [quote, backslash, comma] = [0x22, 0x5c, 0x2c];
const [openBracket, closeBracket, openBrace, closeBrace] = [0x5b, 0x5d, 0x7b, 0x7d];

function tooMany(limit: number, what: string): Refusal {
  const message = `The JSON holds more than ${limit.toLocaleString('en')} ${what}, which is this route's limit.`;
  return new Refusal('too-large', `${message} Send it in smaller parts.`);
}

/** Counts without building anything, because parsing is what takes the time and the memory. */
function checkStructure(text: string, maxValues: number): void {
  const maxContainers = maxValues / 4;
  let [depth, containers, commas] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) {
      at = closingQuote(text, at);
    } else if (code === comma) {
      // Each comma is followed by one more value, so this counts all but the first of each object and array.
      if (++commas >= maxValues) throw tooMany(maxValues, 'values');
    } else if (code === openBracket || code === openBrace) {
      if (++depth > maxJsonDepth)
        throw new Refusal('invalid', `The JSON is nested more than ${maxJsonDepth} levels deep.`);
      if (++containers > maxContainers) throw tooMany(maxContainers, 'objects and arrays');
    } else if (code === closeBracket || code === closeBrace) {
      depth--;
    }
  }
}

/** The end of the text, if the string is never closed. */
function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text.charCodeAt(at - escapes - 1) === backslash) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return text.length;
}
