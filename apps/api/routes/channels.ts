/** The routes of channels. */
export const channelControllers = [];
