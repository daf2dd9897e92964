/** Who the caller is, and the console's sign-in. */
import { Controller, Delete, Get, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Identity } from '#contract';
import { SignIns, signInSeconds, type Principal } from '#tenancy';
import { people, Route, Who } from '../http/route.js';
import { signInCookie } from '../http/sign-in-cookie.js';

@Controller('v1')
export class SignInsController {
  constructor(private readonly signIns: SignIns) {}

  @Get('me')
  @Route({ allow: 'any', summary: "The caller's tenant and key", returns: Identity })
  me(@Who() who: Principal) {
    return this.signIns.identity(who);
  }

  @Post('sign-in')
  @Route({ allow: people, summary: 'Exchange a key for an HttpOnly cookie' })
  async signIn(@Who() who: Principal, @Res({ passthrough: true }) reply: FastifyReply) {
    reply.header('set-cookie', signInCookie.header(reply.request, await this.signIns.start(who), signInSeconds));
  }

  @Delete('sign-in')
  @Route({ allow: people, summary: 'Sign out', signsOut: true })
  async signOut(@Who() who: Principal, @Res({ passthrough: true }) reply: FastifyReply) {
    await this.signIns.end(who);
    reply.header('set-cookie', signInCookie.header(reply.request, '', 0));
  }
}
