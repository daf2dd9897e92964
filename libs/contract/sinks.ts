export const sinkKinds = ['webhook', 'splunk', 'otlp', 's3'] as const;
