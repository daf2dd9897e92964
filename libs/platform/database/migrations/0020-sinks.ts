export const sinks = ``;
