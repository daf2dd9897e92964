/** The agent package, for `npm install`, which cannot send a key. It holds nothing of any tenant's. */
import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Controller, Get, Header, Req, Res } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#contract';
import { RateLimit } from '#platform';
import { networkOf } from '../http/address.js';
import { Route } from '../http/route.js';

const filename = 'gatehouse-agent.tgz';
const built = new URL(`../../../${filename}`, import.meta.url);

@Controller()
export class AgentPackageController {
  private readonly rate = new RateLimit(20, 'This address may download the agent package 20 times a second.');
  private tarball?: Promise<{ content: Buffer; sha256: string }>;

  @Get(filename)
  @Route({ allow: 'public', summary: 'Download the package gatehouse-agent, as an npm tarball', status: 200 })
  @ApiResponse({ status: 200, content: { 'application/gzip': { schema: { type: 'string', format: 'binary' } } } })
  @ApiResponse({ status: 304, description: 'If-None-Match has its ETag, which is its SHA-256.' })
  async download(@Req() request: FastifyRequest, @Res({ passthrough: true }) reply: FastifyReply) {
    const { content, sha256 } = await this.read();
    const isCached = request.headers['if-none-match']?.includes(sha256);
    if (!isCached) this.rate.take(networkOf(request));
    // The address outlives an upgrade, so a cache must ask whether its copy still holds.
    reply.headers({ etag: `"${sha256}"`, 'cache-control': 'no-cache' });
    if (isCached) return void reply.status(304);
    reply.type('application/gzip').header('content-disposition', `attachment; filename="${filename}"`);
    return content;
  }

  @Get(`${filename}.sha256`)
  @Route({ allow: 'public', summary: "That tarball's SHA-256, as sha256sum --check reads it", status: 200 })
  @ApiResponse({ status: 200, content: { 'text/plain': { schema: { type: 'string' } } } })
  @Header('cache-control', 'no-cache')
  async checksum() {
    return `${(await this.read()).sha256}  ${filename}\n`;
  }

  private read() {
    return (this.tarball ??= readFile(built).then(
      (content) => ({ content, sha256: hash('sha256', content) }),
      () => {
        this.tarball = undefined;
        throw new Refusal('unavailable', 'The agent package is not built. Run "npm run build".');
      },
    ));
  }
}
