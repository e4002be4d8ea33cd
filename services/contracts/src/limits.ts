export const limits = {
  requestBytes: 1024 * 1024,
  messageCharacters: 20_000,
  descriptionCharacters: 2_000,
  argumentCharacters: 100_000,
  tags: 20,
  tagCharacters: 50,
  recordedSteps: 1_000,
  listItems: 200,
  /** Below the minute after which proxies cut a silent request. */
  waitSeconds: 55,
  agentIterations: 30,
  retriesPerStep: 3,
} as const;
