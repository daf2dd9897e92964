import { describe, expect, it } from 'vitest';
import { exposureOf, parsePin, pinText } from './pin.js';

const pin = { url: 'https://gate.example.com', key: 'a-secret' };

describe('a pin', () => {
  it.each([
    Buffer.from(pinText(pin)),
    Buffer.from(`\uFEFF${pinText(pin).replaceAll('\n', '\r\n')}`),
    Buffer.from(`\uFEFF${pinText(pin)}`, 'utf16le'),
    Buffer.from('{"url": " https://gate.example.com/ ", "key": "a-secret\\n", "proxy": "", "tenant": null}'),
  ])('is read however it was saved (%#)', (bytes) => expect(parsePin(bytes)).toEqual(pin));

  it.each([
    ['{"key": "a-secret"', 'it is not JSON'],
    ['["a-secret"]', 'does not hold a set of settings'],
    [{ ...pin, url: 'gate.example.com' }, '"url" should be an address'],
    [{ ...pin, proxy: 'http://ann:a-secret@wpad/proxy.pac' }, `"proxy" is not a proxy's address`],
    [{ ...pin, 'no-proxy': 'a' }, '"no-proxy" is none of its fields'],
    [{ ...pin, key: 1 }, '"key" should be text'],
    [{ url: pin.url, tenant: 'a' }, 'either "key", or "tenant" and "token_file"'],
    [{ ...pin, tenant: 'a', token_file: '/a' }, 'either "key"'],
    [{ url: pin.url, tenant: 'a', token_file: 'token' }, '"token_file" should be an absolute path'],
    [{ ...pin, state_folder: '.' }, '"state_folder" should be an absolute path'],
  ])('is refused without being quoted: %j', (given, why) => {
    const parse = () => parsePin(Buffer.from(typeof given === 'string' ? given : JSON.stringify(given)));
    expect(parse).toThrow(why);
    expect(parse).not.toThrow('a-secret');
  });

  it.each([
    [0, 0o644, undefined],
    [0, 0o664, 'can be written by its group'],
    [0, 0o646, 'can be written by everyone'],
    [501, 0o400, 'belongs to the user 501, not to root'],
  ])('of the user %i with the mode %i: %s', (uid, mode, why) => expect(exposureOf({ uid, mode } as any)).toBe(why));
});
