/** Where approvals are sent, and the callbacks of the chat platforms. */
import { Body, Controller, Delete, Get, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Channel, ChannelTest, CreatedChannel, NewChannel, pageOf } from '#contract';
import { CreateChannel, EnableChannel, ListChannels, ReceiveClick, RemoveChannel, TestChannel } from '#notifications';
import type { Principal } from '#tenancy';
import { Id, Route, Who } from '../http/route.js';
import { BusController } from './controller.js';

const callback = { allow: 'public', status: 200, callback: true, rawBody: true, bodyLimit: 256 * 1024 } as const;

const callbackOf = ({ headers, body }: FastifyRequest) => ({
  headers,
  body: body instanceof Buffer ? body : Buffer.alloc(0),
});

@Controller('v1')
export class ChannelsController extends BusController {
  @Get('channels')
  @Route({ allow: 'admin', summary: 'List where approvals are sent', returns: pageOf(Channel) })
  list(@Who() who: Principal) {
    return this.queries.execute(new ListChannels(who));
  }

  @Post('channels')
  @Route({
    allow: 'admin',
    summary: 'Send approvals to Slack, Telegram or a webhook',
    returns: CreatedChannel,
    status: 201,
    idempotent: true,
  })
  create(@Who() who: Principal, @Body({ schema: NewChannel }) channel: NewChannel) {
    return this.commands.execute(new CreateChannel(who, channel));
  }

  @Post('channels/:id/test')
  @Route({
    allow: 'admin',
    summary: 'Send a test message, and say how it went',
    returns: ChannelTest,
    idempotent: true,
  })
  test(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new TestChannel(who, id));
  }

  @Post('channels/:id/enable')
  @Route({ allow: 'admin', summary: 'Send approvals to a disabled channel again', returns: Channel })
  enable(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new EnableChannel(who, id));
  }

  @Delete('channels/:id')
  @Route({ allow: 'admin', summary: 'Remove a channel and its tokens', idempotent: true })
  remove(@Who() who: Principal, @Id() id: string) {
    return this.commands.execute(new RemoveChannel(who, id));
  }

  @Post('callbacks/slack/:tenant')
  @Route({ ...callback, summary: "Slack's interaction callback, authenticated by its signature" })
  slack(@Id('tenant') tenantId: string, @Req() request: FastifyRequest) {
    return this.commands.execute(new ReceiveClick(tenantId, 'slack', callbackOf(request)));
  }

  @Post('callbacks/telegram/:tenant')
  @Route({ ...callback, summary: "Telegram's webhook, authenticated by its secret token" })
  telegram(@Id('tenant') tenantId: string, @Req() request: FastifyRequest) {
    return this.commands.execute(new ReceiveClick(tenantId, 'telegram', callbackOf(request)));
  }
}
