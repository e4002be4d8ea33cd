export const limits = {
  // Settings choose these three, up to what a stored document can hold.
  requestBytes: 4 * 1024 * 1024,
  messageCharacters: 100_000,
  recordedSteps: 2_000,

  descriptionCharacters: 2_000,
  argumentCharacters: 100_000,
  /** As UTF-8 they fit in one message of the VNC socket. */
  pastedCharacters: 250_000,
  secretCharacters: 4_096,
  secretsPerUser: 1_000,
  earlierVersions: 30,
  rememberedWordings: 20,
  /** In one request. */
  edits: 50,
  labelCharacters: 200,
  tags: 20,
  tagCharacters: 50,
  listItems: 200,
  /** The items of one argument. */
  listValues: 100,
  batchRows: 50_000,
  batchBrowsers: 50,
  /** Of a batch's CSV or Excel file. */
  sheetBytes: 20 * 1024 * 1024,
  unpackedSheetBytes: 100 * 1024 * 1024,
  sheetColumns: 1_000,
  fileNameBytes: 240,
  attachedFiles: 20,
  downloadMinutes: 30,
  /** An exported routine, with its pictures. */
  routineFileBytes: 64 * 1024 * 1024,
  outputs: 20,
  outputRows: 5_000,
  /** Of one value, list or table. */
  outputCharacters: 200_000,
  /** Below the minute after which proxies cut a silent request. */
  waitSeconds: 55,
  agentIterations: 30,
  retriesPerStep: 3,
} as const;
