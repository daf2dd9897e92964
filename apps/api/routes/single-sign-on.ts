/** Signing in through the organisation's provider, in a browser and from a terminal. */
import { Body, Controller, Get, Ip, Post, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  DeviceCode,
  DeviceConfirmation,
  DevicePoll,
  DeviceSignIn,
  SignInOffer,
  SignInQuery,
  SignInStart,
} from '#contract';
import { Settings } from '#settings';
import { attemptSeconds, DeviceSignIns, RefusedAttempt, SingleSignOn, type Principal } from '#tenancy';
import { redirectUri, signInUrl } from '../http/public-url.js';
import { Id, people, Route, Who } from '../http/route.js';
import { attemptCookie, signInCookie } from '../http/sign-in-cookie.js';

const anonymous = { allow: 'public', anonymous: 'sign-in', bodyLimit: 4096 } as const;

/** A person is at the other end, so a refusal goes to the console's sign-in page and not out as a problem document. */
async function redirect(reply: FastifyReply, tenantId: string, destination: Promise<string>): Promise<void> {
  const url = await destination.catch((error: unknown) => {
    if (error instanceof RefusedAttempt) return `/?tenant=${tenantId}&refused=${error.reason}`;
    throw error;
  });
  await reply.header('cache-control', 'no-store').redirect(url, 302);
}

@Controller('v1')
export class SingleSignOnController {
  constructor(
    private readonly settings: Settings,
    private readonly browsers: SingleSignOn,
    private readonly terminals: DeviceSignIns,
  ) {}

  @Get('sign-in')
  @Route({ ...anonymous, summary: 'Ask whether a tenant has single sign-on', returns: SignInOffer })
  offer(@Query({ schema: SignInQuery }) { tenant }: SignInQuery) {
    return this.browsers.offer(tenant);
  }

  @Get('tenants/:tenant/sign-in')
  @Route({ ...anonymous, summary: "Send a browser to the tenant's provider", status: 302 })
  begin(
    @Id('tenant') tenantId: string,
    @Query({ schema: SignInStart }) start: SignInStart,
    @Res() reply: FastifyReply,
  ) {
    const { browser, place } = this.browserOf(reply.request, tenantId);
    const begun = this.browsers.begin(browser, start).then(({ url, attempt }) => {
      reply.header('set-cookie', attemptCookie.header(reply.request, attempt, attemptSeconds, place));
      return url;
    });
    return redirect(reply, tenantId, begun);
  }

  @Get('tenants/:tenant/sign-in/callback')
  @Route({ ...anonymous, summary: "Take the provider's answer, and set the sign-in cookie", status: 302 })
  finish(@Id('tenant') tenantId: string, @Res() reply: FastifyReply) {
    const { request } = reply;
    const { browser, place } = this.browserOf(request, tenantId);
    reply.header('set-cookie', attemptCookie.header(request, '', 0, place));
    const query = request.url.replace(/^[^?]*/, '');
    const finished = this.browsers
      .finish(browser, query, attemptCookie.read(request))
      .then(({ token, seconds, next }) => {
        reply.header('set-cookie', signInCookie.header(request, token, seconds, { page: place.page }));
        return next;
      });
    return redirect(reply, tenantId, finished);
  }

  @Post('tenants/:tenant/device-codes')
  @Route({ ...anonymous, summary: "Begin a terminal's sign-in", returns: DeviceCode })
  async code(@Id('tenant') tenantId: string, @Req() request: FastifyRequest): Promise<DeviceCode> {
    const verification_uri = `${signInUrl(request, this.settings, tenantId)}?next=/device`;
    return { ...(await this.terminals.begin(tenantId)), verification_uri };
  }

  @Post('me/devices')
  @Route({ allow: people, summary: 'Confirm the code that a terminal shows' })
  confirm(@Who() who: Principal, @Body({ schema: DeviceConfirmation }) { user_code }: DeviceConfirmation) {
    return this.terminals.confirm(who, user_code);
  }

  @Post('tenants/:tenant/device-sign-ins')
  @Route({ ...anonymous, summary: "Get a terminal's sign-in, once its code is confirmed", returns: DeviceSignIn })
  poll(@Id('tenant') tenantId: string, @Body({ schema: DevicePoll }) poll: DevicePoll, @Ip() address: string) {
    return this.terminals.poll(tenantId, poll, address);
  }

  private browserOf(request: FastifyRequest, tenantId: string) {
    const page = redirectUri(request, this.settings, tenantId);
    return {
      browser: { tenantId, redirectUri: page, address: request.ip },
      place: { page, path: `/v1/tenants/${tenantId}/sign-in` },
    };
  }
}
