/** Every error leaves as an RFC 9457 problem document. */
import { STATUS_CODES } from 'node:http';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal, type ProblemDocument } from '#contract';
import type { Logger } from '#telemetry';
import { RefusedKey, type RefusedKeys } from '#tenancy';

const outageLogEvery = 5000;

export function sendProblem(
  reply: FastifyReply,
  status: number,
  detail: string,
  members: Refusal['members'] = {},
): void {
  const problem: ProblemDocument = {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? 'Error',
    status,
    detail,
    ...members,
  };
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (members.retry_after !== undefined) reply.header('retry-after', members.retry_after);
  void reply.status(status).type('application/problem+json').send(JSON.stringify(problem));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  private outageLoggedAt = 0;

  constructor(
    private readonly logger: Logger,
    private readonly refusedKeys: RefusedKeys,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    if (error instanceof Refusal) {
      if (error.cause) this.logOutage(error);
      if (error instanceof RefusedKey) this.refusedKeys.record(error, reply.request.ip);
      return sendProblem(reply, error.status, error.message, error.members);
    }
    if (error instanceof HttpException && error.getStatus() < 500) {
      const tooLarge = `The body is over this route's limit of ${reply.routeOptions.bodyLimit} bytes.`;
      return sendProblem(reply, error.getStatus(), error.getStatus() === 413 ? tooLarge : error.message);
    }
    this.logger.error({ err: error, route: reply.routeOptions.url }, 'a request failed');
    sendProblem(reply, 500, "Something went wrong, and nothing was allowed. The server's log has the cause.");
  }

  private logOutage({ message, cause }: Refusal): void {
    if (Date.now() - this.outageLoggedAt < outageLogEvery) return;
    this.outageLoggedAt = Date.now();
    this.logger.error({ err: cause }, message);
  }
}
