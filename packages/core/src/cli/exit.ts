/** The real one, even after a command has sent the application's own output elsewhere. */
export const writeOut = process.stdout.write.bind(process.stdout);

/** Exits once the log is written, or after `patience` if its reader has stalled. */
export function exitAfterLog(code: number, patience = 5000): void {
  const exit = () => process.exit(code);
  writeOut("", () => process.stderr.write("", exit));
  setTimeout(exit, patience);
}
