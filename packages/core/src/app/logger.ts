import { inspect, styleText } from "node:util";
import { clip } from "../input/show.ts";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];
type Fields = Record<string, unknown>;

/** The shape of pino's logger. Errors are passed in the field `err`. */
export type Logger = Record<LogLevel, (fields: Fields, message: string) => void>;

export type JobLogger = Record<
  LogLevel,
  { (message: string, fields?: object): void; (fields: object, message?: string): void }
>;

const perLevel = <T>(make: (level: LogLevel) => T) =>
  Object.fromEntries(LOG_LEVELS.map((level) => [level, make(level)])) as Record<LogLevel, T>;

export function jobLogger(logger: Logger = consoleLogger("info"), bindings: Fields): JobLogger {
  return perLevel((level) => (first: string | object, second?: string | object) => {
    const [message = "", fields] = (typeof first === "string" ? [first, second] : [second, first]) as [
      string?,
      object?,
    ];
    logger[level]({ ...bindings, ...(fields instanceof Error ? { err: fields } : fields) }, message);
  });
}

/** Readable lines on a terminal, and one JSON object a line anywhere else. */
export function consoleLogger(lowest: LogLevel, stream: NodeJS.WriteStream = process.stdout): Logger {
  return perLevel((level) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(lowest)) return () => {};
    return (fields, message) => {
      stream.write(`${stream.isTTY ? readable(level, fields, message, stream) : json(level, fields, message)}\n`);
    };
  });
}

/** Keeps text from moving the cursor, changing colours, reordering itself or starting a new line. */
export function escapeControls(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (char) =>
    char === "\n" ? "\\n" : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const oneLine = (value: unknown) => inspect(value, { breakLength: Number.POSITIVE_INFINITY });

function json(level: LogLevel, fields: Fields, msg: string): string {
  const entry = { time: new Date().toISOString(), level, msg };
  const replace = (_: string, value: unknown) => {
    if (!(value instanceof Error)) return typeof value === "bigint" ? String(value) : value;
    return { type: value.name, message: clip(String(value.message), 2000), stack: clip(String(value.stack), 4000) };
  };
  try {
    // The entry comes first for its order, and last so that no field replaces it.
    return escapeControls(JSON.stringify({ ...entry, ...fields, ...entry }, replace));
  } catch {
    return escapeControls(JSON.stringify({ ...entry, fields: clip(oneLine(fields), 4000) }));
  }
}

const COLOURS = { debug: "gray", info: "green", warn: "yellow", error: "red" } as const;

function readable(level: LogLevel, { err, ...fields }: Fields, message: string, stream: NodeJS.WriteStream): string {
  const paint = (colour: (typeof COLOURS)[LogLevel], text: string) =>
    stream.hasColors() ? styleText(colour, text) : text;
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${clip(typeof value === "string" ? value : oneLine(value), 200)}`);
  const lines = [
    [
      paint("gray", new Date().toTimeString().slice(0, 8)),
      paint(COLOURS[level], level.toUpperCase().padEnd(5)),
      escapeControls(String(message)),
      paint("gray", escapeControls(pairs.join(" "))),
    ].join(" "),
  ];
  if (err instanceof Error) {
    const frames = level === "error" ? (String(err.stack).match(/^ {4}at .*/gm) ?? []).slice(0, 6) : [];
    lines.push(...[clip(`${err.name}: ${err.message}`, 1000), ...frames].map((line) => `    ${escapeControls(line)}`));
  } else if (err !== undefined) lines.push(`    ${escapeControls(clip(oneLine(err), 1000))}`);
  return lines.join("\n");
}
