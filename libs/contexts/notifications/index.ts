/** Sends approvals to where people are, and takes their answers from there. */
export { CreateChannel, EnableChannel, ListChannels, RemoveChannel } from './administration.js';
export { NotificationsModule } from './notifications.module.js';
export { ReceiveClick } from './receive-click.js';
export { TestChannel } from './test-channel.js';
