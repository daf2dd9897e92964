/** Parses a request's JSON, within a limit of depth and without rounding a long user id. */
import { Refusal } from './problems.js';

export const maxJsonDepth = 64;

const longUserId = /("user_id"\s*:\s*)(-?\d{16,})(?=\s*[,}])/g;

export function parseRequestJson(text: string): unknown {
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid', `This is not valid JSON: ${(error as Error).message}.`);
  }
  if (isDeeperThan(value, maxJsonDepth))
    throw new Refusal('invalid', `The JSON is nested more than ${maxJsonDepth} levels deep.`);
  const userId: unknown = value?.action?.user_id ?? value?.user_id;
  return typeof userId === 'number' && !Number.isSafeInteger(userId)
    ? JSON.parse(text.replace(longUserId, '$1"$2"'))
    : value;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((each) => isDeeperThan(each, levels - 1));
}
