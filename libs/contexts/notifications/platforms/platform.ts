/** What each way of reaching people must be able to do. */
import type { Approval, ApprovalStatus, Channel, Choice, CreatedChannel, Discrepancy } from '#contract';
import { maskText } from '#engine';

export interface Secrets {
  /** A bot's token, or a webhook's whole URL. */
  readonly outgoing: string;
  /** What signs a webhook, or verifies a callback. */
  readonly signing: string;
}

export type ChannelWithSecrets = Pick<Channel, 'id' | 'kind' | 'fleet' | 'target' | 'approvers' | 'groups'> & {
  readonly secrets: Secrets;
};

export interface Connection {
  readonly target: string;
  readonly secrets: Secrets;
  readonly shownOnce?: Pick<CreatedChannel, 'secret' | 'callback_url'>;
}

export interface Shown {
  readonly showed: ApprovalStatus;
  readonly message: string;
  /** The channel's new target, if the platform has given it another. */
  readonly movedTo?: string;
}

export interface Platform {
  /** Sends a message, or updates the `earlier` one. */
  show(channel: ChannelWithSecrets, approval: Approval, earlier: string | undefined): Promise<Shown>;
  /** `isLast` if no more like it will be sent for a while. */
  alert(channel: ChannelWithSecrets, discrepancy: Discrepancy, isLast: boolean): Promise<Pick<Shown, 'movedTo'>>;
  /** Sends a message that is about nothing. */
  test(channel: ChannelWithSecrets): Promise<Pick<Shown, 'movedTo'>>;
}

export interface Callback {
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Buffer;
}

export interface Click {
  readonly userId: string;
  readonly approvalId: string;
  readonly choice: Choice;
  /** Where a reply to this person alone goes. */
  readonly replyTo: string;
}

export interface ChatPlatform extends Platform {
  verifies(secrets: Secrets, callback: Callback): boolean;
  /** Undefined for any update that is not a press of one of our buttons. */
  clickOf(body: Buffer): Click | undefined;
  reply(secrets: Secrets, click: Click, text: string): Promise<void>;
}

/** Its message is stored and shown to admins, so it never holds a URL or a token. */
export class DeliveryError extends Error {
  constructor(
    message: string,
    readonly kind: 'transient' | 'permanent' | 'gone',
    readonly retryAfter = 0,
  ) {
    super(maskText(message).slice(0, 300));
  }
}

export const requestTimeout = 15_000;
