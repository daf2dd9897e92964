/** Tries whether the server can read each issuer's settings and keys, before anybody depends on that. */
import { CommandHandler, Command, type ICommandHandler } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import type { IssuerTest, Page } from '#contract';
import { Database } from '#platform';
import { requireFleetAccess, type Caller } from '../caller.js';
import { Issuers } from './issuers.js';
import { RefusedAttempt } from './refused-attempts.js';
import { findSettings } from './settings.js';

export class TestIssuers extends Command<Page<IssuerTest>> {
  constructor(readonly caller: Caller) {
    super();
  }
}

@CommandHandler(TestIssuers)
export class TestIssuersHandler implements ICommandHandler<TestIssuers> {
  constructor(
    private readonly database: Database,
    private readonly issuers: Issuers,
  ) {}

  async execute({ caller }: TestIssuers): Promise<Page<IssuerTest>> {
    requireFleetAccess(caller, null);
    const { sign_in, workloads } = await this.database.tenant(caller.tenantId, findSettings);
    const subjects = [
      ...(sign_in ? [{ subject: 'sign_in', issuer: sign_in.issuer }] : []),
      ...workloads.filter(({ jwks }) => !jwks).map(({ name, issuer }) => ({ subject: name, issuer })),
    ];
    const issuers = [...new Set(subjects.map(({ issuer }) => issuer))];
    const errors = await pLimit(8).map(issuers, (issuer) => this.errorOf(issuer));
    return {
      items: subjects.map((each) => ({ ...each, error: errors[issuers.indexOf(each.issuer)] ?? null })),
      next: null,
    };
  }

  private errorOf(issuer: string): Promise<string | null> {
    return this.issuers.probe(issuer).then(
      () => null,
      (error: unknown) => {
        if (error instanceof RefusedAttempt) return error.detail ?? error.message;
        throw error;
      },
    );
  }
}
