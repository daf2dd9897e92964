/** A child's channel to the supervisor of `serve --processes`. */
import { EventEmitter } from 'node:events';
import { childVariable, type FromChild, type FromSupervisor, type OfType, type ChildInfo } from './messages.js';

export class SupervisorLink {
  private readonly received = new EventEmitter().setMaxListeners(0);

  constructor(
    readonly child: ChildInfo,
    readonly send: (message: FromChild) => void,
  ) {}

  on<Type extends FromSupervisor['type']>(type: Type, listener: (message: OfType<FromSupervisor, Type>) => void): void {
    this.received.on(type, listener);
  }

  next<Type extends FromSupervisor['type']>(type: Type): Promise<OfType<FromSupervisor, Type>> {
    return new Promise((resolve) => this.received.once(type, resolve));
  }

  /** Resolves when this process may open the port. */
  async ready(): Promise<void> {
    this.send({ type: 'ready' });
    await this.next('listen');
  }

  receive(message: FromSupervisor): void {
    this.received.emit(message.type, message);
  }
}

function connect(): SupervisorLink | undefined {
  const child = process.env[childVariable];
  if (!child || !process.send) return undefined;
  // Sending fails only when the supervisor is gone, and then node:cluster ends this process.
  const link = new SupervisorLink(JSON.parse(child), (message) => process.send?.(message, () => {}));
  process.on('message', (message: FromSupervisor) => link.receive(message));
  link.on('ping', () => link.send({ type: 'pong' }));
  return link;
}

/** Undefined in a process that serves alone. */
export const supervisor = connect();
