/** Keyed hashes of what a decision's record does not hold as it was sent, by which a later report is compared with it. */
import { Injectable } from '@nestjs/common';
import { derivedCallPrefix, type Action } from '#contract';
import { Vault, type RootKey } from '#platform';
import { canonicalJson } from '#platform/hash';
import type { DecisionRecord } from './events.js';

function subjectOf(action: Action): string {
  switch (action.kind) {
    case 'command':
      return canonicalJson([action.kind, action.command]);
    case 'url':
      return canonicalJson([action.kind, action.url]);
    case 'file':
      return canonicalJson([action.kind, action.operation, action.path]);
    case 'tool':
      return canonicalJson([action.kind, action.server, action.name]);
    case 'container':
      return canonicalJson([action.kind, action.image, action.mounts ?? [], action.flags ?? []]);
    case 'message':
      return canonicalJson([action.kind, action.platform, String(action.user_id)]);
  }
}

/** By name, the parts that are compared if both sides have them. What the caller found out, such as addresses, is none. */
export function partsOf(action: Action): Record<string, string | undefined> {
  const subject = subjectOf(action);
  if (action.kind === 'command') return { subject, cwd: action.cwd, shell: action.shell };
  if (action.kind === 'tool') return { subject, arguments: canonicalJson(action.arguments ?? {}) };
  return action.kind === 'file' ? { subject, cwd: action.cwd, content: action.content } : { subject };
}

const purpose = 'call';

/** Seconds after a rotation for which a report still finds a decision by an id that was derived before it. */
const derivedIdsLast = 7 * 24 * 3600;

@Injectable()
export class Fingerprints {
  constructor(private readonly vault: Vault) {}

  of(tenantId: string, text: string, key: RootKey = this.vault.current): string {
    return key.keyedHash(purpose, tenantId, text).slice(0, 32);
  }

  /** Under each root key. */
  allOf(tenantId: string, text: string): string[] {
    return this.vault.recent().map((key) => this.of(tenantId, text, key));
  }

  /** For an id, which a rotation of the root key must not change. */
  ofId(tenantId: string, id: string): string {
    return this.vault.stableHash(purpose, tenantId, id).slice(0, 32);
  }

  /** A derived id is a checksum of raw text, against which a masked secret could be guessed. So only its hash is kept. */
  callId(tenantId: string, given: string, key?: RootKey): string {
    return given.startsWith(derivedCallPrefix) ? derivedCallPrefix + this.of(tenantId, given, key).slice(0, 16) : given;
  }

  /** All that `callId` may lately have given. */
  callIds(tenantId: string, given: string): string[] {
    return [...new Set(this.vault.recent(derivedIdsLast).map((key) => this.callId(tenantId, given, key)))];
  }

  /** Of each part that masking changed or left out. */
  ofHiddenParts(tenantId: string, raw: Action, stored: Action): DecisionRecord['digests'] {
    const kept = partsOf(stored);
    return Object.fromEntries(
      Object.entries(partsOf(raw)).flatMap(([name, text]) =>
        text === undefined || text === kept[name] ? [] : [[name, this.of(tenantId, text)]],
      ),
    );
  }
}
