/** A child's channel to the primary of `serve --processes`. */
import { EventEmitter } from 'node:events';
import { placeVariable, type FromChild, type FromPrimary, type OfType, type Place } from './messages.js';

export class PrimaryLink {
  private readonly received = new EventEmitter().setMaxListeners(0);

  constructor(
    readonly place: Place,
    readonly send: (message: FromChild) => void,
  ) {}

  on<Type extends FromPrimary['type']>(type: Type, listener: (message: OfType<FromPrimary, Type>) => void): void {
    this.received.on(type, listener);
  }

  next<Type extends FromPrimary['type']>(type: Type): Promise<OfType<FromPrimary, Type>> {
    return new Promise((resolve) => this.received.once(type, resolve));
  }

  receive(message: FromPrimary): void {
    this.received.emit(message.type, message);
  }
}

function connect(): PrimaryLink | undefined {
  const place = process.env[placeVariable];
  if (!place || !process.send) return undefined;
  // Sending fails only when the primary is gone, and then node:cluster ends this process.
  const link = new PrimaryLink(JSON.parse(place), (message) => process.send?.(message, () => {}));
  process.on('message', (message: FromPrimary) => link.receive(message));
  return link;
}

/** Undefined in a process that serves alone. */
export const primary = connect();
