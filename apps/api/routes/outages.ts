/** Outages: the bundle that an agent decides from, and the upload of what it decided. */
import { Readable } from 'node:stream';
import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { GetSigningKey } from '#compliance';
import {
  Bundle,
  BundleQuery,
  DecisionRequest,
  MAX_UPLOADED_DECISIONS,
  maxJsonValues,
  OfflineDecision,
  OfflineUpload,
  SigningKey,
  UploadReceipt,
  upTo,
} from '#contract';
import { GetBundle, UploadDecisions } from '#outages';
import { storedShape } from '#platform/stored-shape';
import type { Principal } from '#tenancy';
import { Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

/** Nothing has held these requests to the API's limits, and masking can lengthen a text. They were decided all the same. */
const LenientUpload = OfflineUpload.extend({
  decisions: upTo(MAX_UPLOADED_DECISIONS, OfflineDecision.extend({ request: storedShape(DecisionRequest) })),
});

@Controller('v1')
export class OutagesController extends BusController {
  @Get('bundle')
  @Route({
    allow: 'agent',
    summary: "This fleet's signed policy, to decide from during an outage; 404 without `offline.max_age`",
    returns: Bundle,
    ownRate: true,
  })
  async bundle(@Who() who: Principal, @Query({ schema: BundleQuery }) query: BundleQuery, @Res() reply: FastifyReply) {
    const pieces = await this.queries.execute(new GetBundle(who, query));
    await reply.type('application/json').send(Readable.from(pieces));
  }

  @Get('bundle/key')
  @Route({ allow: 'agent', summary: 'The public key that signs bundles, for a pinned hook', returns: SigningKey })
  signingKey(@Who() who: Principal) {
    return this.queries.execute(new GetSigningKey(who));
  }

  @Post('offline-decisions')
  @Route({
    allow: 'agent',
    summary: 'Record decisions that were made from a bundle; safe to repeat',
    returns: UploadReceipt,
    maxValues: maxJsonValues.action,
    ownRate: true,
  })
  upload(@Who() who: Principal, @Body({ schema: LenientUpload }) upload: OfflineUpload) {
    return this.commands.execute(new UploadDecisions(who, upload));
  }
}
