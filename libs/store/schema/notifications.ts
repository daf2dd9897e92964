/** The tables of notifications. */
export interface NotificationsTables {}
