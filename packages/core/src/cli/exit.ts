/** Exits once the log is written, or after `patience` if its reader has stalled. */
export function exitAfterLog(code: number, patience = 5000): void {
  const exit = () => process.exit(code);
  process.stdout.write("", exit);
  setTimeout(exit, patience);
}
